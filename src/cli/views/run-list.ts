import { csvLine } from '../../core/csv.ts';
import { ABSENT, formatCount, formatNumber } from '../../core/format.ts';
import type { AnyRun } from '../../core/run.ts';
import { isTimedKind } from '../../core/run-spec.ts';
import { nodesOf } from '../../core/telemetry/whose.ts';
import { paceScale } from '../../core/verdicts/timed-standings.ts';
import type { ListedRun } from '../../services/runs/list-runs.ts';
import { figure, table, text } from '../table.ts';

function paceOf({ run, best }: ListedRun): string {
  if (!isTimedKind(run.kind)) return '';
  if (best === null) return ABSENT;
  const { unit, scaled } = paceScale(run.kind, best);
  return `${formatNumber(scaled({ value: best, margin: null })?.value)} ${unit}`;
}

const COLUMNS = [
  text<ListedRun>('Run', ({ run }) => run.id),
  text<ListedRun>('Started (UTC)', ({ run }) => run.started_at?.slice(0, 16).replace('T', ' ') ?? ABSENT),
  text<ListedRun>('Kind', ({ run, imported }) => (imported && run.spec ? `${run.kind}, imported` : run.kind)),
  text<ListedRun>('Status', ({ run }) => run.status),
  figure<ListedRun>('Points', ({ counts }) => formatCount(counts.ok)),
  figure<ListedRun>('Best tok/s', ({ run, best }) => (isTimedKind(run.kind) ? '' : formatNumber(best))),
  figure<ListedRun>('Best pace', paceOf),
  text<ListedRun>('Lanes', ({ lanes }) => lanes),
  text<ListedRun>('Label', ({ run }) => run.label ?? ''),
];

const FIELDS = [
  'id',
  'kind',
  'status',
  'error',
  'label',
  'started_at',
  'ended_at',
  'method',
  'pitwall_version',
] as const;

export const runsTable = (runs: ListedRun[]): string[] => table(COLUMNS, runs);

/** No machine's name holds a comma. */
function machinesOf(run: AnyRun): string | undefined {
  if (run.spec === null) return undefined;
  const nodes = nodesOf(run).map(({ name }) => name);
  const names = nodes.length > 0 ? nodes : run.spec.lanes.map((lane) => lane.machine ?? run.machine.name);
  return [...new Set(names)].join(', ');
}

export function runsCsv(runs: ListedRun[]): string {
  const rows = runs.map(({ run, lanes, imported, counts }) => [
    ...FIELDS.map((field) => run[field]),
    ...[machinesOf(run), lanes, imported, counts.results, counts.attachments, run.spec ? null : run.origin.url],
  ]);
  return [[...FIELDS, 'machine', 'lanes', 'imported', 'results', 'attachments', 'url'], ...rows].map(csvLine).join('');
}
