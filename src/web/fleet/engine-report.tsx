import { Check, LoaderCircle, type LucideIcon, Minus, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { ControlReport, Step } from '../../core/fleet/control.ts';
import type { Task } from '../../core/fleet/task.ts';
import { formatMs } from '../../core/format.ts';
import { visible } from '../../core/text.ts';
import { useCancelTask } from '../data/tasks.ts';
import { Button } from '../ui/button.tsx';
import { CopyButton, Prose } from '../ui/command.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Scroller } from '../ui/scroller.tsx';
import { Problem } from '../ui/states.tsx';

const MARKS: Record<Step['status'], [LucideIcon, string]> = {
  running: [LoaderCircle, 'text-muted motion-safe:animate-spin'],
  ok: [Check, 'text-good'],
  skipped: [Minus, 'text-muted'],
  failed: [X, 'text-bad'],
};

/** Within this of its end, a log follows what is added. */
const FOLLOW_PX = 24;

export const reportOf = (task: Task | null): ControlReport | null => (task?.outcome ?? null) as ControlReport | null;

function StepRow({ step: { name, status, detail, ms } }: { step: Step }): ReactNode {
  const [Icon, style] = MARKS[status];
  return (
    <li className="flex gap-3 py-2">
      <Icon role="img" aria-hidden={false} aria-label={status} className={`mt-0.5 size-4 shrink-0 ${style}`} />
      <div className="min-w-0 flex-1 gap-3 sm:flex">
        <p className="shrink-0 font-medium sm:w-28">{visible(name)}</p>
        {detail && (
          <p className={`wrap-anywhere min-w-0 ${status === 'failed' ? 'text-bad' : 'text-muted'}`}>
            <Prose text={detail} />
          </p>
        )}
      </div>
      {ms !== null && <span className="shrink-0 text-muted tabular-nums">{formatMs(ms)}</span>}
    </li>
  );
}

function Log({ text }: { text: string }): ReactNode {
  const area = useRef<HTMLElement>(null);
  const isFollowing = useRef(true);
  useEffect(() => {
    if (text && isFollowing.current) area.current?.scrollTo({ top: area.current.scrollHeight });
  }, [text]);
  return (
    <div>
      <div className="mb-1 flex items-center justify-between">
        <h3 className="font-medium text-muted text-xs">End of its log</h3>
        <CopyButton text={visible(text)} name="the log" source={area} />
      </div>
      <Scroller
        ref={area}
        label="End of its log"
        className="max-h-64 rounded-md bg-inset p-3"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }): void => {
          isFollowing.current = scrollHeight - scrollTop - clientHeight < FOLLOW_PX;
        }}
      >
        <pre className="wrap-anywhere whitespace-pre-wrap font-mono text-xs leading-5">{visible(text)}</pre>
      </Scroller>
    </div>
  );
}

interface Props {
  title: string;
  /** Null until the hub has taken the request. */
  task: Task | null;
  refusal: Error | null;
  onClose(): void;
}

/** An engine's action, step by step. Closing it leaves the action running. */
export function EngineReport({ title, task, refusal, onClose }: Props): ReactNode {
  const cancel = useCancelTask();
  const { steps = [], log_tail, time_to_ready_ms, summary, probe } = reportOf(task) ?? {};
  const isWorking = refusal === null && (task?.status ?? 'running') === 'running';
  const isExplained = steps.some(({ detail }) => detail && task?.error?.startsWith(detail));
  return (
    <Dialog title={title} wide onClose={onClose}>
      {steps.length > 0 && (
        <ol aria-label="Steps" className="divide-y border-y">
          {steps.map((step) => (
            <StepRow key={step.name} step={step} />
          ))}
        </ol>
      )}
      <Problem error={refusal ?? cancel.error ?? (isExplained ? null : task?.error)} />
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2">
        {time_to_ready_ms != null && (
          <p className="text-muted">
            Time to ready <b className="font-semibold text-ink tabular-nums">{formatMs(time_to_ready_ms)}</b>
          </p>
        )}
        <p role="status" className="min-w-0 flex-1 basis-48 text-muted">
          {isWorking && 'This goes on if you close the dialog.'}
          {task?.status === 'ok' && (
            <span className={time_to_ready_ms == null || probe?.ok === false ? '' : 'sr-only'}>
              {visible(summary ?? '')}
            </span>
          )}
          {task?.status === 'failed' && 'It failed.'}
          {task?.status === 'cancelled' && 'Cancelled.'}
        </p>
        {isWorking && task && <Button onClick={(): void => cancel.mutate(task.id)}>Cancel</Button>}
      </div>
      {log_tail && <Log text={log_tail} />}
    </Dialog>
  );
}
