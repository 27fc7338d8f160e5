// The plotted points as a table, for CSV.
import type { Cell } from '../../../core/csv.ts';
import type { CurveRun } from '../../../core/dashboard/curves.ts';
import type { Terms } from '../../../core/dashboard/rates.ts';
import { capitalized } from '../../../core/text.ts';
import type { Sheet } from '../../dashboard/export-menu.tsx';
import { axisName, type Drawing } from './option.ts';
import type { Dot, Trace } from './traces.ts';

export interface Row extends Dot {
  trace: Trace;
  isBest: boolean;
}

export function rowsOf({ traces, isFrontierOnly }: Drawing): Row[] {
  return traces.flatMap((trace) => {
    const best = new Set(trace.frontier);
    const dots = isFrontierOnly ? trace.frontier : trace.dots.toSorted((a, b) => a.x - b.x);
    return dots.map((dot) => ({ ...dot, trace, isBest: best.has(dot) }));
  });
}

type Columns = [string, (row: Row) => Cell][];

export function sheetOf(drawing: Drawing, runs: readonly CurveRun[], terms: Terms): Sheet {
  const { traces, x, y } = drawing;
  const byId = new Map(runs.map((run) => [run.id, run]));
  const facts = ['model', 'workload', 'hardware', 'machine', 'framework', 'precision', 'origin'] as const;
  const rates: Record<string, Columns> = {
    price: [
      ['Price ($ per hour)', ({ rate }): Cell => rate.usd_per_hour],
      ['Price basis', ({ rate }): Cell => (rate.basis === terms.tier ? `${terms.prices} ${rate.basis}` : rate.basis)],
    ],
    power: [['All-in power (kW)', ({ rate }): Cell => rate.kw]],
  };
  const columns: Columns = [
    ['Series', ({ trace }): Cell => trace.label],
    [axisName(x, traces), (row): Cell => row.x],
    [axisName(y, traces), (row): Cell => row.y],
    ['Counted per', ({ trace }): Cell => (trace.series.per === 'gpu' ? 'GPU' : 'machine')],
    ...(rates[y.needs ?? ''] ?? []),
    ['On frontier', ({ isBest }): Cell => isBest],
    ...facts.map((fact): Columns[number] => [capitalized(fact), ({ trace }): Cell => trace.series[fact]]),
    ['Speculation', ({ trace }): Cell => trace.series.spec_method ?? 'none'],
    ['Disaggregated', ({ trace }): Cell => trace.series.disagg],
    ['GPUs', ({ point }): Cell => point.gpus],
    ['Parallelism', ({ point }): Cell => point.parallelism],
    ['Concurrency', ({ point }): Cell => point.concurrency],
    ['Rate (requests per s)', ({ point }): Cell => point.rate],
    ['Image or version', ({ point }): Cell => point.version],
    ['Flags', ({ point }): Cell => point.flags.join(' ')],
    ['Date', ({ point }): Cell => point.date],
    ['Run', ({ point }): Cell => point.run_id],
    ['Run URL', ({ point }): Cell => byId.get(point.run_id)?.url],
    ['Result', ({ point, trace }): Cell => (trace.series.origin === 'overlay' ? null : point.id)],
    ['Credit', ({ point }): Cell => byId.get(point.run_id)?.credits.join('; ')],
  ];
  return {
    headings: columns.map(([heading]) => heading),
    rows: rowsOf(drawing).map((row) => columns.map(([, cellOf]) => cellOf(row))),
  };
}
