import { Link } from '@tanstack/react-router';
import { ArrowRight } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Run } from '../../../core/run.ts';
import { visible } from '../../../core/text.ts';
import { useFeed } from '../../data/live.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { CancelButton } from '../../run/controls.tsx';
import { Flags } from '../../run/flags.tsx';
import { runLink } from '../../run/link.ts';
import { Status } from '../../run/status.tsx';
import { Verdict } from '../../run/verdict.tsx';
import { useRunView } from '../../run/view.ts';
import { Page } from '../../ui/page.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Pending, Problem } from '../../ui/states.tsx';
import { heatsOf, Lanes } from '../race/answer.tsx';
import { CurvePanel } from '../sweep/answer.tsx';
import { NextSteps } from './next-steps.tsx';

const TITLES = {
  running: 'First lap',
  ok: 'First lap finished',
  failed: 'First lap failed',
  cancelled: 'First lap cancelled',
};

/** The race and the sweep that a new hub runs by itself, side by side. */
export function FirstLap({ race, sweep }: { race: Run; sweep: Run | undefined }): ReactNode {
  const admin = useIsAdmin();
  // The hub starts the sweep once the race has ended well, and the list of runs hears of it a moment later.
  const sweepIsNext = useFeed(
    ({ live }) => live !== null && (live.run.id === race.id || live.run.status === 'running'),
  );
  const last = sweep ?? race;
  const status = !sweep && race.status === 'ok' && sweepIsNext ? 'running' : last.status;
  return (
    <Page
      title={TITLES[status]}
      badge={
        <span role="status" className="sr-only">
          <Status status={status} />
        </span>
      }
      summary={`A short race and then a short sweep, on ${visible(race.machine.name)}.`}
      actions={admin && last.status === 'running' && <CancelButton id={last.id} />}
    >
      <Problem error={last.status === 'failed' && last.error} />
      <div className="grid gap-x-4 gap-y-6 lg:grid-cols-2">
        <Leg title="How fast is it for one user?" run={race}>
          <RaceLeg id={race.id} />
        </Leg>
        <Leg title="How many users can it serve?" run={sweep}>
          {sweep ? (
            <SweepLeg id={sweep.id} />
          ) : (
            <p className="grid min-h-32 flex-1 place-items-center rounded-lg border border-edge border-dashed text-muted">
              {status === 'running' ? 'The sweep starts when the race ends.' : 'There is no sweep to show.'}
            </p>
          )}
        </Leg>
      </div>
      {admin && status !== 'running' && <NextSteps raced={race.spec.lanes} />}
    </Page>
  );
}

function Leg({ title, run, children }: { title: string; run: Run | undefined; children: ReactNode }): ReactNode {
  return (
    <section className="flex min-w-0 flex-col gap-3">
      <div className="flex items-baseline justify-between gap-3 text-[13px]">
        <h2 className="font-medium text-muted">{title}</h2>
        {run && (
          <Link {...runLink(run)} className="action flex shrink-0 items-center gap-1 font-medium">
            Open the {run.kind} <ArrowRight className="size-3.5" />
          </Link>
        )}
      </div>
      {children}
    </section>
  );
}

function RaceLeg({ id }: { id: string }): ReactNode {
  const { view, query } = useRunView(id);
  if (!view) return <Pending what="The run" query={query} />;
  const verdict = view.run.status === 'running' ? [] : heatsOf(view).flatMap((heat) => heat.verdict);
  return (
    <>
      <Lanes view={view} />
      {verdict.length > 0 && (
        <div className={PANEL}>
          <Verdict lines={verdict} />
        </div>
      )}
      <Flags view={view} />
    </>
  );
}

function SweepLeg({ id }: { id: string }): ReactNode {
  const { view, query } = useRunView(id);
  const panel = useRef<HTMLDivElement>(null);
  const streamed = view?.streamed;
  // On a narrow screen the sweep is under the race, out of sight.
  useEffect(() => {
    if (streamed) panel.current?.scrollIntoView({ block: 'nearest' });
  }, [streamed]);
  if (!view) return <Pending what="The run" query={query} />;
  return (
    <>
      <div ref={panel}>
        <CurvePanel view={view} compact />
      </div>
      <Flags view={view} />
    </>
  );
}
