// A link of InferenceX's, in the words of the page that it leads to here.
import type { Quantity } from '../../core/dashboard/power/quantities.ts';
import type { Period } from '../../core/dashboard/reliability/periods.ts';
import type { View } from '../dashboard/view.ts';
import { chartOf, measureOf, modelOf, sliceOf } from './chart.ts';
import { type Destination, isTheirName } from './recognise.ts';

const PERIODS = new Map<string | undefined, Period>([
  ['last-3-days', '3d'],
  ['last-7-days', '7d'],
  ['last-month', '1m'],
  ['all-time', 'all'],
]);

const READINGS = new Map<string | undefined, Quantity>([
  ['temperature', 'temperature_c'],
  ['smClock', 'clock_mhz'],
  ['memClock', 'memory_clock_mhz'],
  ['gpuUtil', 'utilization_pct'],
  ['memUtil', 'memory_utilization_pct'],
  ['memTemp', 'memory_temperature_c'],
]);

const VIEWS: Record<Destination, (theirs: View) => View> = {
  '/explorer': chartOf,
  '/trends': (theirs) => ({ ...sliceOf(theirs), ...measureOf(theirs) }),
  '/calculator': sliceOf,
  '/evals': (theirs) => ({ model: modelOf(theirs), task: theirs.e_bench, date: theirs.e_rundate || theirs.g_rundate }),
  '/reliability': ({ r_range }) => ({ period: PERIODS.get(r_range) ?? '3m' }),
  '/gpus': () => ({}),
  '/power': ({ gm_runId, gm_artifact, gm_metric }) => ({
    run: gm_runId,
    job: gm_artifact?.replace(/^gpu_metrics_/, ''),
    draw: READINGS.get(gm_metric),
    table: READINGS.get(gm_metric),
  }),
  '/data': () => ({ tab: 'volume' }),
};

/** It holds none of their names. One of ours wins over theirs. */
export function translated(destination: Destination, view: View): View {
  return Object.fromEntries([
    ...Object.entries(VIEWS[destination](view)).filter(([, value]) => value),
    ...Object.entries(view).filter(([name]) => !isTheirName(name)),
  ]);
}
