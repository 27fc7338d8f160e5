// InferenceX's share links, put in this page's own words.
import { listOf, type View } from '../../dashboard/view.ts';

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

const isTheirs = (name: string): boolean => /^(?:[gi]_|unofficialrun$)/.test(name);

/** The same view where the link has none of their names. One of ours wins over theirs. */
export function translated(view: View): View {
  const given = Object.entries(view).filter(([, value]) => value !== undefined);
  if (!given.some(([name]) => isTheirs(name))) return view;
  const on = (name: string): boolean => view[name] === '1';
  const metric = METRICS.get(view.i_metric ?? '') ?? { y: view.i_metric };
  const dates = [...listOf(view.i_dates), view.i_dstart, view.i_dend].filter(Boolean);
  const isLog = on('i_log') || view.i_scale === 'log';
  const ours: View = {
    ...{ model: view.g_model, seq: view.i_seq, prec: view.i_prec, series: view.i_gpus, overlay: view.unofficialrun },
    ...metric,
    // They draw input throughput against the time to first token, and everything else against interactivity.
    x: metric.y === 'tput_input' ? view.i_xmetric || 'p99_ttft' : view.i_e2e_xmetric,
    // Their run picks a changelog, and leaves the other runs' curves on the chart. The date does that here.
    ...(view.g_rundate ? { date: view.g_rundate } : { run: view.g_runid }),
    dates: view.i_gpus && dates.length > 0 ? [...dates, view.g_rundate || 'latest'].join(',') : undefined,
    log: isLog ? 'y' : undefined,
    best: view.i_optimal === '0' ? undefined : view.i_optimal && '1',
    contrast: on('i_hc') ? '1' : undefined,
    labels: on('i_advlabel') || on('i_gradlabel') ? 'parallelism' : undefined,
  };
  return Object.fromEntries([
    ...Object.entries(ours).filter(([, value]) => value),
    ...given.filter(([name]) => !isTheirs(name)),
  ]);
}
