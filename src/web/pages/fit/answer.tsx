import { CircleAlert } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { messageOf } from '../../../core/errors.ts';
import type { Alternative } from '../../../core/fit/report.ts';
import { visible } from '../../../core/text.ts';
import { useFit, useFitHardware } from '../../data/fit.ts';
import { Button } from '../../ui/button.tsx';
import { Prose } from '../../ui/command.tsx';
import { useOverdue } from '../../ui/overdue.ts';
import { PANEL } from '../../ui/panel.tsx';
import { Loading } from '../../ui/states.tsx';
import { ContextControl } from './context.tsx';
import { Alternatives, Notes, SpeedPanel } from './details.tsx';
import { hasSize } from './machine-fields.tsx';
import { Machines } from './machines.tsx';
import { changeOf } from './question.ts';
import type { Asking } from './use-question.ts';
import { describeModel, Verdict } from './verdict.tsx';

export function Answer({ question, on, slid, change, slide }: Asking): ReactNode {
  const entries = useFitHardware();
  const sizeless = question.memory
    ? undefined
    : entries.data?.hardware.find((entry) => entry.key === question.hardware && !hasSize(entry));
  const query = useFit(question, { paused: Boolean(sizeless || (question.hardware && entries.isPending)) });
  const report = query.error || sizeless ? undefined : query.data;
  const fit = report?.machines.find(({ machine }) => machine === on) ?? report?.machines[0];
  const isBehind = query.isPlaceholderData || (slid !== undefined && slid !== report?.settings.context);
  const stale = useOverdue(isBehind, report);
  const panel = useRef<HTMLElement>(null);

  function apply(alternative: Alternative): void {
    change(changeOf(alternative));
    // Its button is about to go, and on a phone the verdict is out of sight.
    panel.current?.focus();
  }

  return (
    <div className="min-w-0">
      <section ref={panel} tabIndex={-1} aria-label="Answer" className={`${PANEL} divide-y`}>
        <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 px-4 py-3">
          <h2 className="wrap-anywhere font-semibold">
            {visible(report?.model.name ?? question.model ?? question.size ?? '')}
          </h2>
          {report && <p className="min-w-0 text-muted text-xs">{describeModel(report)}</p>}
        </div>
        {report && fit && report.machines.length > 1 && (
          <Machines fits={report.machines} shown={fit} stale={stale} onChoose={(name): void => change({ on: name })} />
        )}
        {sizeless ? (
          <Lack>The {visible(sizeless.label)} is sold with several sizes of memory. Say which, under Memory.</Lack>
        ) : query.error ? (
          <Refusal error={query.error} retry={(): void => void query.refetch()} />
        ) : !report ? (
          <Loading text={question.model ? "Reading the model's header…" : undefined} />
        ) : fit ? (
          <div aria-busy={stale} className="stale-fades flex flex-col gap-3 p-4">
            <Verdict report={report} fit={fit} />
          </div>
        ) : (
          <Lack>There is no machine to judge it by. Choose a GPU or a size of memory.</Lack>
        )}
        {report?.basis === 'header' && fit && (
          <ContextControl
            context={slid ?? question.context ?? report.settings.context}
            trained={report.model.trained_context}
            fit={fit}
            stale={stale}
            onChange={slide}
          />
        )}
      </section>
      <div aria-busy={stale} className="stale-fades *:mt-4">
        {fit && <Alternatives fit={fit} onApply={apply} />}
        {fit?.speed && <SpeedPanel speed={fit.speed} />}
        <Notes notes={[...(report?.notes ?? []), ...(fit?.notes ?? [])]} />
      </div>
    </div>
  );
}

function Lack({ children }: { children: ReactNode }): ReactNode {
  return (
    <p role="status" className="px-6 py-14 text-center text-muted">
      {children}
    </p>
  );
}

function Refusal({ error, retry }: { error: unknown; retry(): void }): ReactNode {
  return (
    <div role="alert" className="flex flex-col items-center gap-3 px-6 py-10 text-center">
      <CircleAlert className="size-6 text-muted" strokeWidth={1.5} />
      <p className="wrap-anywhere max-w-lg leading-relaxed">
        <Prose text={messageOf(error)} />
      </p>
      <Button onClick={retry}>Try again</Button>
    </div>
  );
}
