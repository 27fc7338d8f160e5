// The settings of InferenceX's inference chart, in the Explorer's words.
import { linkedRun } from '../dashboard/overlay/link.ts';
import { listOf, type View } from '../dashboard/view.ts';

const TIERS = { h: 'hyperscaler', n: 'neocloud', r: 'rental' };

const METRICS = new Map<string, View>([
  ...Object.entries({
    y: 'tput_total',
    y_tpPerGpu: 'tput_total',
    y_inputTputPerGpu: 'tput_input',
    y_outputTputPerGpu: 'tput_output',
    y_tpPerMw: 'per_mw_total',
    y_inputTputPerMw: 'per_mw_input',
    y_outputTputPerMw: 'per_mw_output',
    y_jTotal: 'energy_total',
    y_jInput: 'energy_input',
    y_jOutput: 'energy_output',
    y_costUser: 'cost_total',
    y_powerUser: 'per_mw_total',
  }).map(([theirs, y]): [string, View] => [theirs, { y }]),
  ...Object.entries(TIERS).flatMap(([letter, tier]): [string, View][] => [
    [`y_cost${letter}`, { y: 'cost_total', tier }],
    [`y_cost${letter}i`, { y: 'cost_input', tier }],
    [`y_cost${letter}Output`, { y: 'cost_output', tier }],
  ]),
]);

/** Its home page links to these by name. All are of DeepSeek R1 at 8k/1k. */
const PRESETS = new Map<string, View>(
  Object.entries({
    'gb200-vs-b200': { prec: 'fp4', series: 'gb200_dynamo-trt,b200_dynamo-trt' },
    'b200-vs-h200': { prec: 'fp8', series: 'b200_dynamo-trt,h200_dynamo-trt' },
    'amd-generations': { prec: 'fp8', series: 'mi300x_sglang,mi325x_sglang,mi355x_sglang' },
    'h100-vs-gb300-disagg': { prec: 'fp4,fp8', series: 'h100_dynamo-trt_mtp,gb300_dynamo-trt_mtp' },
    'disagg-b200-vs-mi355x': { prec: 'fp8', series: 'b200_dynamo-sglang,mi355x_mori-sglang,b200_dynamo-trt' },
    'mi355x-sglang-disagg-timeline': { prec: 'fp8', series: 'mi355x_mori-sglang', dates: 'first,latest' },
  }),
);

/** Their links leave out this default, where a link of ours with no model opens on the user's own. */
const USUAL_MODEL = 'DeepSeek-R1-0528';

/** An overlay opens on its own model. */
export const modelOf = (view: View): string | undefined => view.g_model || (linkedRun(view) ? undefined : USUAL_MODEL);

export const sliceOf = (view: View): View => ({ model: modelOf(view), seq: view.i_seq, prec: view.i_prec });

export const measureOf = ({ i_metric }: View): View => METRICS.get(i_metric ?? '') ?? { y: i_metric };

export function chartOf(view: View): View {
  const preset = PRESETS.get(view.preset ?? '');
  if (preset) return { model: USUAL_MODEL, seq: '8k1k', ...preset };
  const on = (name: string): boolean => view[name] === '1';
  const measure = measureOf(view);
  const dates = [...listOf(view.i_dates), view.i_dstart, view.i_dend].filter(Boolean);
  // They draw input throughput against the time to first token, and only that axis heeds `i_scale`.
  const isOfInput = measure.y === 'tput_input';
  return {
    ...{ ...sliceOf(view), ...measure, series: view.i_gpus },
    x: isOfInput ? view.i_xmetric || 'p99_ttft' : view.i_e2e_xmetric,
    // Their run picks a changelog, and leaves the other runs' curves on the chart. The date does that here.
    ...(view.g_rundate ? { date: view.g_rundate } : { run: view.g_runid }),
    dates: view.i_gpus && dates.length > 0 ? [...dates, view.g_rundate || 'latest'].join(',') : undefined,
    log: `${isOfInput && view.i_scale === 'log' ? 'x' : ''}${on('i_log') ? 'y' : ''}`,
    best: view.i_optimal === '0' ? undefined : view.i_optimal && '1',
    contrast: on('i_hc') ? '1' : undefined,
    labels: (on('i_advlabel') && !on('i_nolabel')) || on('i_gradlabel') ? 'parallelism' : undefined,
  };
}
