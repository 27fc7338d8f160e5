import { lazy, type ReactNode, Suspense } from 'react';
import { formatCount, plural } from '../../../core/format.ts';
import { pointsPerLane, specOfLane } from '../../../core/run-spec.ts';
import { sum } from '../../../core/stats.ts';
import { isCrowded } from '../../../core/strokes.ts';
import { visible } from '../../../core/text.ts';
import { sweepVerdict } from '../../../core/verdicts/peaks.ts';
import { capacitiesOf, capacityVerdict } from '../../../core/verdicts/slo-verdict.ts';
import { doubtsOf } from '../../../core/verdicts/standings.ts';
import { ExplorerLink } from '../../run/explorer-link.tsx';
import { flagName } from '../../run/flags.tsx';
import { LaneKey, LanePhase } from '../../run/lane.tsx';
import { Verdict } from '../../run/verdict.tsx';
import type { LaneView, RunView } from '../../run/view.ts';
import { Fold } from '../../ui/fold.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Loading } from '../../ui/states.tsx';
import { intervalBasis } from './figures.tsx';
import { SweepMachines } from './machines.tsx';
import { ACROSS, isPlotted, UP } from './plotted.ts';
import { PointDialog } from './point/dialog.tsx';
import { Points } from './points.tsx';

const Curve = lazy(async () => ({ default: (await import('./curve.tsx')).Curve }));

function Caption({ results }: Pick<RunView, 'results'>): ReactNode {
  const plotted = results.filter(isPlotted);
  const doubts = [...new Set(plotted.flatMap(doubtsOf))].map((code) => flagName(code).toLowerCase());
  const basis = intervalBasis(plotted, [ACROSS, UP]);
  return (
    <p className="px-4 pb-3 text-muted text-xs empty:hidden">
      {basis && `Bars are 95% intervals, ${basis}. `}
      {doubts.length > 0 && `Hollow points are flagged: ${doubts.join(', ')}.`}
    </p>
  );
}

/** For a lane with an SLO, the answer is how much it serves within that, whatever its peak. */
function verdictOf({ run, lanes, results }: RunView): string[] {
  const names = lanes.map(({ name }) => name);
  const capacities = capacitiesOf(run.spec, results);
  return lanes.flatMap(({ index, name, results: own }) => {
    const capacity = capacities.find(({ lane }) => lane === index);
    return capacity && own.length > 0 ? [visible(capacityVerdict(capacity, name))] : sweepVerdict(own, names);
  });
}

function Verdicts({ view }: { view: RunView }): ReactNode {
  const lines = verdictOf(view);
  if (!isCrowded(lines)) return <Verdict lines={lines} />;
  return (
    <div className="border-b">
      <Fold summary={`${formatCount(lines.length)} verdicts: what each lane reaches`}>
        <Verdict lines={lines} />
      </Fold>
    </div>
  );
}

function countOf({ run, lanes, results }: RunView): string {
  const plotted = results.filter(isPlotted).length;
  const leftOut = results.length - plotted;
  // A search does not know how many points it will take.
  const planned = lanes.map(({ index }) => pointsPerLane(specOfLane(run.spec, index)));
  const count = planned.includes(null)
    ? plural(plotted, 'point')
    : `${formatCount(plotted)} of ${plural(sum(planned as number[]), 'point')}`;
  return leftOut > 0 ? `${count} · ${formatCount(leftOut)} without figures left out` : count;
}

interface CurveProps {
  view: RunView;
  baseline?: LaneView[];
  compact?: boolean;
}

/** The verdict waits for the run's end, as a later point may be the peak. */
export function CurvePanel({ view, baseline = [], compact = false }: CurveProps): ReactNode {
  const { run, lanes, results } = view;
  const running = run.status === 'running';
  // A fleet's lanes have cards of their own.
  const showsPhases = running && !lanes[0]?.seat;
  return (
    <Panel
      title="Throughput against interactivity"
      aside={
        <>
          {countOf(view)}
          {!running && <ExplorerLink results={results} className="action ml-3 font-medium" />}
        </>
      }
    >
      {!running && <Verdicts view={view} />}
      <ul
        aria-label="Lanes"
        className={`gap-x-6 gap-y-3 px-4 pt-3.5 text-[13px] ${showsPhases ? 'grid grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))]' : 'flex flex-wrap'}`}
      >
        {lanes.map((lane) => (
          <li key={lane.index} className="min-w-0 space-y-1.5">
            <LaneKey lane={lane} isNumbered={isCrowded(lanes)} />
            {showsPhases && <LanePhase lane={lane} />}
          </li>
        ))}
        {baseline.length > 0 && (
          <li className="flex items-center gap-2 text-muted">
            <span className="h-[3px] w-8 bg-muted opacity-45" />
            Baseline
          </li>
        )}
      </ul>
      <div className={compact ? 'h-72' : 'h-72 sm:h-96'}>
        {results.some(isPlotted) ? (
          <Suspense fallback={<Loading />}>
            <Curve run={run} lanes={lanes} baseline={baseline} />
          </Suspense>
        ) : (
          <p className="grid h-full place-items-center px-4 text-center text-muted">
            {running ? 'The curve starts when the first point ends.' : 'No point has figures to draw.'}
          </p>
        )}
      </div>
      <Caption results={view.results} />
    </Panel>
  );
}

export function SweepAnswer({ view, baseline }: Omit<CurveProps, 'compact'>): ReactNode {
  const running = view.run.status === 'running';
  return (
    <>
      {running && <SweepMachines view={view} />}
      <CurvePanel view={view} baseline={baseline} />
      {/* The curves go by their machines' names, which tell neither hardware nor model. */}
      {!running && <SweepMachines view={view} />}
      {view.lanes.map((lane) => (
        <Points key={lane.index} run={view.run} lane={lane} />
      ))}
      <PointDialog view={view} />
    </>
  );
}
