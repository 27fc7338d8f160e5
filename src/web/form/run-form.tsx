import { Play, ServerOff } from 'lucide-react';
import { type ReactNode, type SubmitEvent, useCallback, useRef } from 'react';
import { START_DEADLINE } from '../../core/defaults.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { plural } from '../../core/format.ts';
import { runNoun } from '../../core/run-nouns.ts';
import type { Lane, Spec, SpecInput } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';
import { useStartRun } from '../data/actions.ts';
import { useHubBusy } from '../data/live.ts';
import { useMachines } from '../data/queries.ts';
import { FIELD_GRID, NumberField, readNumber } from '../fields/fields.tsx';
import { AddMachineLink } from '../fleet/add-link.tsx';
import { Button } from '../ui/button.tsx';
import { Panel } from '../ui/panel.tsx';
import { Empty, Pending, Problem } from '../ui/states.tsx';
import { FirstLane, useDraft } from './draft.ts';
import { PreflightBanner } from './fleet/banner.tsx';
import { Cards } from './fleet/cards.tsx';
import { clearanceOf, type Settle, usePreflight, useStartReady } from './fleet/use-preflight.ts';
import { aloneOf, type Roster } from './roster.ts';

interface FleetProps {
  kind: Spec['kind'];
  Form(props: { members: MemberView[] }): ReactNode;
}

/** Draws a form once the hub is known to have a machine for it. */
export function WithFleet({ kind, Form }: FleetProps): ReactNode {
  const machines = useMachines(useHubBusy());
  if (!machines.data) return <Pending what="The list of engines" query={machines} />;
  if (machines.data.machines.length > 0) return <Form members={machines.data.machines} />;
  return (
    <Empty icon={ServerOff} title="This hub has no machine to run on" actions={<AddMachineLink />}>
      Add one, start the hub without <code>--no-agent</code>, or run <code>pitwall {kind}</code> in a terminal.
    </Empty>
  );
}

interface Props {
  kind: Spec['kind'];
  members: MemberView[];
  roster: Roster;
  /** The form is read again whenever this is another function. */
  toSpec(form: FormData): SpecInput;
  settle?: Settle;
  children: ReactNode;
}

/** One form for one machine and for a fleet, so that what was typed stays when the first agent joins. */
export function RunForm({ kind, members, roster, toSpec, settle, children }: Props): ReactNode {
  const alone = aloneOf(members);
  const busy = useHubBusy();
  const element = useRef<HTMLFormElement>(null);
  const read = useCallback(
    (form: HTMLFormElement): SpecInput => {
      const fields = new FormData(form);
      return { ...toSpec(fields), start_deadline_s: readNumber(fields, 'start_deadline_s') };
    },
    [toSpec],
  );
  const { draft, isValid, edited } = useDraft(element, read);
  const lanes = roster.lanes ?? [];
  const withLanes = (spec: SpecInput): SpecInput => ({ ...spec, lanes }) as SpecInput;
  const isWhole = draft && isValid && lanes.length > 0 && !roster.matching;
  const check = usePreflight(isWhole ? withLanes(draft) : null, members);
  const start = useStartRun();
  const startReady = useStartReady(check, settle);
  const ready = lanes.filter((lane) => clearanceOf(check.checked, lane)?.ready !== false);
  const isStarting = start.isPending || startReady.isPending;

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const spec = read(event.currentTarget);
    if (roster.lanes) startReady.mutate(withLanes(spec));
    else start.mutate(spec);
  }

  const title = `New ${runNoun(kind)}`;
  const where = alone ? visible(alone.name) : plural(new Set(ready.map(({ machine }) => machine)).size, 'machine');
  // One machine that is ready needs no word about it.
  const hasBanner = lanes.length > 0 && (!alone || Boolean(check.error || check.checked?.findings.length));
  const picker = roster.picker?.(draft);
  return (
    <Panel title={title} aside={`On ${where}`}>
      <form ref={element} aria-label={title} onSubmit={submit} onInput={edited} className="divide-y *:p-4">
        {picker && (
          <div className="grid gap-3 sm:grid-cols-3">
            {picker}
            {!alone && <StartDeadline />}
          </div>
        )}
        <div className={FIELD_GRID}>
          <FirstLane value={roster.lanes ? ready[0] : (draft?.lanes[0] as Lane | undefined)}>{children}</FirstLane>
          {!picker && !alone && (
            <div className="col-span-2">
              <StartDeadline />
            </div>
          )}
        </div>
        <div className="flex flex-col gap-4">
          {hasBanner && <PreflightBanner check={check} members={members} />}
          <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
            <Button
              type="submit"
              look="primary"
              disabled={busy || isStarting || (roster.lanes !== null && (roster.matching || ready.length === 0))}
            >
              <Play /> Start {runNoun(kind)}
            </Button>
            {busy && !hasBanner && (
              <p className="text-[13px] text-muted">One job runs at a time, so that none slows another.</p>
            )}
            {roster.lanes?.length === 0 && <p className="text-[13px] text-muted">{roster.wanted}</p>}
            {settle && isStarting && (
              <p role="status" className="text-[13px] text-muted">
                {settle.doing}
              </p>
            )}
            <Problem error={start.error ?? (startReady.error?.message !== check.error?.message && startReady.error)} />
          </div>
        </div>
        {!alone && <Cards members={members} roster={roster} checked={check.checked} />}
      </form>
    </Panel>
  );
}

function StartDeadline(): ReactNode {
  return (
    <NumberField
      label="Seconds to wait at the start"
      name="start_deadline_s"
      min={0}
      max={START_DEADLINE.most}
      step="any"
      placeholder={String(START_DEADLINE.usual)}
      hint="After the first has warmed up. The rest then start late."
    />
  );
}
