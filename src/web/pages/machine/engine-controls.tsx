import { Check, ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EngineInfo } from '../../../core/catalog.ts';
import type { Control, EngineAction } from '../../../core/fleet/control.ts';
import { describeControl } from '../../../core/fleet/control-words.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import { describeProbe } from '../../../core/fleet/torch-words.ts';
import { visible } from '../../../core/text.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { type Acting, canReset, TITLES, useActing } from '../../fleet/engine-actions.tsx';
import { reportOf } from '../../fleet/engine-report.tsx';
import { Button } from '../../ui/button.tsx';
import { Prose } from '../../ui/command.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';

const DOTS: Record<Control['state'], string> = {
  running: 'bg-good',
  external: 'bg-good',
  starting: 'bg-orange',
  stopping: 'bg-orange',
  blocked: 'bg-bad',
  stopped: 'border border-muted',
};

const EXAMPLE = `engines:
  ollama:
    command: ollama serve
  llama-server:
    command: llama-server -m model.gguf`;

interface EngineProps {
  engine: EngineInfo;
  control: Control;
}

function KeepWarm({
  engine,
  control,
  act,
  disabled,
}: EngineProps & Pick<Acting, 'act'> & { disabled: boolean }): ReactNode {
  const { name, keep_warm, warm_model, can_start, loads_models } = control;
  const models = loads_models ? engine.models.filter((model) => model.generates_text && !model.remote) : [];
  if (models.length === 0) {
    const label = keep_warm ? 'Stop keeping warm' : 'Keep warm';
    return (
      (can_start || keep_warm) && (
        <Button
          aria-label={`${label}: ${name}`}
          disabled={disabled}
          onClick={(): void => act('warm', { keep: !keep_warm })}
        >
          {label}
        </Button>
      )
    );
  }
  const trigger = (
    <Button aria-label={`Keep warm: ${name}`} disabled={disabled}>
      Keep warm <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <div className="max-h-72 max-w-[80vw] overflow-auto">
        {keep_warm && <MenuItem onSelect={(): void => act('warm', { keep: false })}>Stop keeping warm</MenuItem>}
        {!keep_warm && can_start && <MenuItem onSelect={(): void => act('warm')}>With no model loaded</MenuItem>}
        {models.map(({ name: model }) => (
          <MenuItem key={model} onSelect={(): void => act('warm', { model })}>
            <span className="truncate">With {visible(model)}</span>
            {model === warm_model && <Check />}
          </MenuItem>
        ))}
      </div>
    </Menu>
  );
}

function Outcome({ task, error, working, show }: Acting): ReactNode {
  if (error) return <Problem error={error} />;
  if (!task) return null;
  const words = { running: `${task.detail ?? 'Waiting'}…`, ok: reportOf(task)?.summary, cancelled: 'Cancelled.' };
  return (
    <div className="flex items-start justify-between gap-3">
      {task.status === 'failed' ? (
        <Problem error={task.error} />
      ) : (
        <p role="status" className="min-w-0 text-muted">
          {visible(words[task.status] ?? '')}
        </p>
      )}
      <button type="button" className="action shrink-0 font-medium" onClick={show}>
        {working ? 'Show progress' : 'Steps and log'}
      </button>
    </div>
  );
}

function EngineRow({ member, engine, control }: EngineProps & { member: MemberView }): ReactNode {
  const { name, state, can_start, note, torch } = control;
  const acting = useActing(member, name);
  const { act, working, dialog } = acting;
  const canAct = useIsAdmin() && member.online;
  const disabled = working || member.busy;
  const button = (action: EngineAction): ReactNode => (
    <Button aria-label={`${TITLES[action]} ${name}`} disabled={disabled} onClick={(): void => act(action)}>
      {TITLES[action]}
    </Button>
  );
  // A stopped engine's remedy is its button, where it has one.
  const explanation = [note, (state === 'blocked' || !can_start || state === 'running') && engine.problem]
    .filter(Boolean)
    .join(' ');
  return (
    <li className="flex flex-col gap-2 px-4 py-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <div className="min-w-0 flex-1 basis-40">
          <p className="truncate font-medium">{name}</p>
          <p className="wrap-anywhere flex items-baseline gap-1.5 text-muted text-xs">
            <span className={`size-2 shrink-0 rounded-full ${DOTS[member.online ? state : 'stopped']}`} />
            {member.online ? '' : 'last seen '}
            {visible(describeControl(control))}
          </p>
          {torch && (
            <p className={`wrap-anywhere mt-0.5 text-xs ${torch.probe?.ok === false ? 'text-warn' : 'text-muted'}`}>
              {torch.probe ? visible(describeProbe(torch.probe)) : 'PyTorch has yet to be probed'}
            </p>
          )}
        </div>
        {canAct && (
          <div className="flex flex-wrap gap-2">
            {can_start && (state === 'stopped' || state === 'blocked') && button('start')}
            {(state === 'running' || state === 'starting') && button('stop')}
            <KeepWarm engine={engine} control={control} act={act} disabled={disabled} />
            {canReset(control) && button('reset')}
          </div>
        )}
      </div>
      <div className="space-y-2 text-xs empty:hidden">
        {explanation && !working && explanation !== acting.task?.error && (
          <p className="wrap-anywhere text-muted">
            <Prose text={explanation} />
          </p>
        )}
        <Outcome {...acting} />
      </div>
      {dialog}
    </li>
  );
}

function Hint({ member }: { member: MemberView }): ReactNode {
  return (
    <div className="space-y-2 p-4 text-[13px] text-muted leading-6">
      <p>
        To start, stop and reset engines from here, install them with{' '}
        <code className="whitespace-nowrap">pitwall setup</code>, or give their commands in <code>agent.yaml</code> in
        this machine's Pitwall data folder, or in a file named by <code className="whitespace-nowrap">--config</code>.
        Then restart <code className="whitespace-nowrap">pitwall {member.own ? 'up' : 'agent'}</code>.
      </p>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md bg-inset px-3 py-2 font-mono text-ink text-xs leading-5">
        {EXAMPLE}
      </pre>
    </div>
  );
}

/** Start, stop, keep warm and reset, for the engines that a machine's agent controls. */
export function EngineControls({ member }: { member: MemberView }): ReactNode {
  const isAdmin = useIsAdmin();
  const rows = member.engines.flatMap((engine) =>
    engine.control ? (
      <EngineRow key={engine.control.name} member={member} engine={engine} control={engine.control} />
    ) : (
      []
    ),
  );
  if (rows.length === 0 && !(isAdmin && member.online)) return null;
  return (
    <Panel title="Engine control" aside={member.busy && rows.length > 0 && 'Paused while this machine is being timed'}>
      {rows.length === 0 ? (
        <Hint member={member} />
      ) : (
        <ul aria-label={`Engines that ${visible(member.name)} controls`} className="divide-y text-[13px]">
          {rows}
        </ul>
      )}
    </Panel>
  );
}
