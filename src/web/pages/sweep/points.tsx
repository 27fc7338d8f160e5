import { Link } from '@tanstack/react-router';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount, formatLoad } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import type { Run } from '../../../core/run.ts';
import { sloOf } from '../../../core/run-spec.ts';
import { doubtsOf } from '../../../core/verdicts/standings.ts';
import { flagName } from '../../run/flags.tsx';
import { LaneName } from '../../run/lane.tsx';
import { stateLink } from '../../run/link.ts';
import { whyNoFigures } from '../../run/status.tsx';
import type { LaneView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { intervalBasis, MetricFigure } from './figures.tsx';
import { byLoad } from './plotted.ts';
import { SloMark } from './slo.tsx';

type Shown = [metric: string, title: string, note: string];

const THROUGHPUT: Shown = ['output_throughput', 'Throughput', 'all users'];
const GOODPUT: Shown = ['output_goodput', 'Goodput', 'within SLO'];
const INTERACTIVITY: Shown = ['median_intvty', 'Interactivity', 'median per user'];

const BY_USERS: Shown[] = [
  ['median_ttft_ms', 'First token', 'median'],
  ['p99_ttft_ms', 'First token', 'p99'],
  ['median_e2el_ms', 'End to end', 'median'],
];

const AT_RATE: Shown[] = [
  ['median_sched_ttft_ms', 'First token', 'median, from due'],
  ['median_ttft_ms', 'First token', 'median, from sent'],
  ['p99_sched_ttft_ms', 'First token', 'p99, from due'],
  ['median_sched_e2el_ms', 'End to end', 'median, from due'],
  ['median_e2el_ms', 'End to end', 'median, from sent'],
];

function shownFor(atRate: boolean, hasSlo: boolean): Shown[] {
  const speeds = [THROUGHPUT, ...(hasSlo ? [GOODPUT] : []), INTERACTIVITY];
  return atRate ? [['achieved_rate', 'Sent', 'achieved'], ...speeds, ...AT_RATE] : [...speeds, ...BY_USERS];
}

function columnOf([metric, title, note]: Shown): Column<Result> {
  // A narrow column breaks a note at its comma.
  return {
    title,
    note: note.replace('from ', 'from\u00a0'),
    cell: (result): ReactNode => <MetricFigure result={result} metric={metric} />,
  };
}

const REQUESTS: Column<Result> = {
  title: 'Requests',
  note: 'completed',
  cell: ({ metrics }): ReactNode => (
    <span className="block">
      <Figure text={formatCount(metrics.completed)} />
      {Boolean(metrics.failed) && <span className="block text-bad text-xs">{formatCount(metrics.failed)} failed</span>}
    </span>
  ),
};

/** The id of a point's link, which takes the focus back when its detail closes. */
export const linkId = (resultId: string): string => `point-${resultId}`;

function Heading({ run, result }: { run: Run; result: Result }): ReactNode {
  const doubts = doubtsOf(result).map((code) => flagName(code));
  return (
    <div className="space-y-0.5 sm:max-w-72">
      <Link
        {...stateLink(run, { point: result.id })}
        id={linkId(result.id)}
        aria-haspopup="dialog"
        className="action inline-block"
      >
        {formatLoad(result)}
      </Link>
      {doubts.length > 0 && (
        <span className="flex gap-1.5 font-normal text-muted text-xs">
          <TriangleAlert aria-label="Flags" role="img" className="mt-px size-3.5 shrink-0 text-warn" />
          {doubts.join(', ')}
        </span>
      )}
      <SloMark run={run} result={result} />
    </div>
  );
}

export function Points({ run, lane }: { run: Run; lane: LaneView }): ReactNode {
  if (lane.results.length === 0) return null;
  const atRate = lane.results.some(({ rate }) => rate !== null);
  const shown = shownFor(atRate, sloOf(run, lane.index) !== null);
  const basis = intervalBasis(
    lane.results,
    shown.map(([metric]) => metric),
  );
  return (
    <Panel title="Points" aside={<LaneName lane={lane} />}>
      <Table
        label={`Points of ${lane.name}`}
        heading={{ title: 'Load', cell: (result): ReactNode => <Heading run={run} result={result} /> }}
        columns={[...shown.map(columnOf), REQUESTS]}
        rows={byLoad(lane.results)}
        keyOf={({ id }): string => id}
        instead={whyNoFigures}
      />
      <p className="border-t px-4 py-3 text-muted text-xs">
        Open a point for its latencies and requests.
        {basis && ` Under a figure is its 95% interval, ${basis}.`}
        {atRate && ' A user waits from when a request was due; the time from when it was sent is service alone.'}
      </p>
    </Panel>
  );
}
