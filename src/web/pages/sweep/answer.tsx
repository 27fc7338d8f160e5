import { lazy, type ReactNode, Suspense } from 'react';
import { formatCount, plural } from '../../../core/format.ts';
import { doubtsOf, sweepVerdict } from '../../../core/standings.ts';
import { flagName } from '../../run/flags.tsx';
import { LaneName, LanePhase } from '../../run/lane.tsx';
import { Verdict } from '../../run/verdict.tsx';
import { pointsPerLane, type RunView } from '../../run/view.ts';
import { Panel } from '../../ui/panel.tsx';
import { Loading } from '../../ui/states.tsx';
import { isPlotted } from './plotted.ts';
import { Points } from './points.tsx';

const Curve = lazy(async () => ({ default: (await import('./curve.tsx')).Curve }));

function HollowPoints({ results }: Pick<RunView, 'results'>): ReactNode {
  const doubts = new Set(results.filter(isPlotted).flatMap(doubtsOf));
  if (doubts.size === 0) return null;
  const names = [...doubts].map((code) => flagName(code).toLowerCase());
  return <p className="px-4 pb-3 text-muted text-xs">Hollow points are flagged: {names.join(', ')}.</p>;
}

/** The verdict waits for the run's end, as a later point may be the peak. */
export function CurvePanel({ view, compact = false }: { view: RunView; compact?: boolean }): ReactNode {
  const { run, lanes, results } = view;
  const running = run.status === 'running';
  const plotted = results.filter(isPlotted).length;
  const leftOut = results.length - plotted;
  const count = `${formatCount(plotted)} of ${plural(lanes.length * pointsPerLane(run.spec), 'point')}`;
  return (
    <Panel
      title="Throughput against interactivity"
      aside={leftOut > 0 ? `${count} · ${formatCount(leftOut)} without figures left out` : count}
    >
      <Verdict
        lines={
          running
            ? []
            : sweepVerdict(
                results,
                lanes.map(({ name }) => name),
              )
        }
      />
      <ul
        aria-label="Lanes"
        className={`gap-x-6 gap-y-3 px-4 pt-3.5 text-[13px] ${running ? 'grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))]' : 'flex flex-wrap'}`}
      >
        {lanes.map((lane) => (
          <li key={lane.index} className="min-w-0 space-y-1.5">
            <LaneName lane={lane} />
            {running && <LanePhase lane={lane} />}
          </li>
        ))}
      </ul>
      <div className={compact ? 'h-72' : 'h-72 sm:h-96'}>
        {plotted > 0 ? (
          <Suspense fallback={<Loading />}>
            <Curve lanes={lanes} />
          </Suspense>
        ) : (
          <p className="grid h-full place-items-center px-4 text-center text-muted">
            {running ? 'The curve starts when the first point ends.' : 'No point has figures to draw.'}
          </p>
        )}
      </div>
      <HollowPoints results={view.results} />
    </Panel>
  );
}

export function SweepAnswer({ view }: { view: RunView }): ReactNode {
  return (
    <>
      <CurvePanel view={view} />
      {view.lanes.map((lane) => (
        <Points key={lane.index} lane={lane} />
      ))}
    </>
  );
}
