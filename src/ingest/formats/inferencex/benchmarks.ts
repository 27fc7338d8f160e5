// A benchmark row of any generation, from an artifact, the API, the dump or the CSV export.
import { isObject } from '../../../core/json.ts';
import { maskText } from '../../../core/secrets.ts';
import { oneLine } from '../../../core/text.ts';
import { type Item, type Json, type ParsedResult, parsedResult, RowError } from '../../format.ts';
import { countOf, figureOf } from '../../values.ts';
import { configOf, textOf } from './config.ts';
import { STATISTICS } from './fields.ts';
import { restoreMeasurer } from './measurer.ts';
import { type Place, runOfUrl, timeOfRow } from './origin.ts';
import { addPower } from './power.ts';
import { keepDetail, type Sorted, sorted } from './sort.ts';
import { addThroughput, ratesOf } from './throughput.ts';

const SPEEDS = STATISTICS.map((statistic) => [`${statistic}_intvty`, `${statistic}_tpot_ms`] as const);
/** The only trace that the harness replays. The API calls it `agentic_traces`. */
const TRACE = 'agentic-coding';

function scenarioOf(row: Json, { said, setup }: Sorted): string | null {
  const type = textOf(said, 'scenario_type') ?? textOf(said, 'benchmark_type');
  if (type === null) return row.request_metrics ? TRACE : null;
  if (/^agentic/i.test(type)) return type.toLowerCase() === 'agentic_traces' ? TRACE : type.toLowerCase();
  if (!/^(single_turn|fixed)/i.test(type)) setup.benchmark_type = type;
  return null;
}

/** The rest follow from TPOT later. Flat agentic rows give the fast tail, where everything else gives the slow one. */
function addSpeeds({ said, metrics }: Sorted, isTrace: boolean, isNested: boolean): void {
  if (isTrace && !isNested) return;
  for (const [speed, time] of SPEEDS) {
    const own = figureOf(said[speed], speed);
    if (own && (metrics[time] === undefined || (!isTrace && speed === 'median_intvty'))) metrics[speed] = own;
  }
}

/** The dashboard copies whole responses' gaps over the ITL that was measured. */
function dropCopiedGaps({ metrics }: Sorted): void {
  for (const statistic of [...STATISTICS, 'std']) {
    const name = `${statistic}_itl_ms`;
    if (metrics[name] === metrics[`${statistic}_full_response_itl_ms`]) delete metrics[name];
  }
}

/** The total counts warm-up requests too, where the row accounts for them. */
function addRequests({ said, metrics, details }: Sorted): void {
  const completed = countOf(said.num_requests_successful, 'num_requests_successful');
  const total = countOf(said.num_requests_total, 'num_requests_total');
  if (completed === null) return;
  metrics.completed = completed;
  if (total === null) return;
  if (completed > total) throw new RowError(`num_requests_successful is ${completed}, of only ${total} requests.`);
  const accounts = isObject(said.request_accounting) ? said.request_accounting : null;
  if (accounts) keepDetail(details, 'request_accounting', accounts);
  const warmup = countOf(accounts?.records_warmup_dropped, 'records_warmup_dropped') ?? 0;
  metrics.failed = Math.max(0, total - completed - warmup);
}

function errorOf({ error, benchmark_outcome: outcome }: Json): string | null {
  const text = typeof error === 'string' ? error.trim() : JSON.stringify(error ?? false);
  if (!/^(|false|null|none|0)$/i.test(text)) return oneLine(maskText(text));
  return isObject(outcome) && outcome.status === 'failed' ? 'The harness marked it as failed.' : null;
}

function judge(result: ParsedResult, said: Json): void {
  const { completed, failed, tput_per_gpu } = result.metrics;
  result.error = errorOf(said);
  if (completed === 0 || tput_per_gpu === 0) {
    result.error ??= failed ? `All ${failed} requests failed.` : 'No request succeeded.';
    // Its other figures are zeros that stand for nothing.
    result.metrics = { ...(completed !== undefined && { completed }), ...(failed !== undefined && { failed }) };
  } else if (failed) {
    result.flags.push({ code: 'failures', message: `${failed} of ${failed + (completed ?? 0)} requests failed.` });
  }
  if (result.error !== null) result.status = 'failed';
  else if (tput_per_gpu === undefined && Object.keys(result.metrics).length === 0) {
    throw new RowError('It has no figures, such as tput_per_gpu or median_ttft.');
  }
}

/** `row` has its keys in lower case. */
export function benchmarkOf(row: Json, place: Place): Item {
  const fields = sorted(row);
  const { said, metrics, setup, details, unknownMetrics } = fields;
  const time = timeOfRow(said);
  const date = time?.slice(0, 10) ?? null;
  const rates = ratesOf(said);
  const [config, { isByPool, pools, disagg }] = configOf(fields, date, rates);
  const scenario = scenarioOf(row, fields);
  if (scenario !== null) {
    setup.scenario = scenario;
    [config.isl, config.osl] = [null, null];
    if (row.metrics) dropCopiedGaps(fields);
  }
  addThroughput(metrics, rates, isByPool, pools);
  addSpeeds(fields, scenario !== null, isObject(row.request_metrics));
  addRequests(fields);
  addPower(fields, disagg || pools !== null);
  const method = scenario === null ? 'inferencex' : 'inferencex-agentic';
  const result = Object.assign(parsedResult({ method, date, metrics, setup, details }), config);
  result.model_raw ??= result.model_prefix;
  judge(result, said);
  if (said.pitwall !== undefined) restoreMeasurer(result, said.pitwall);
  const run = runOfUrl(said.run_url, time) ?? place.run;
  return { type: 'result', row: place.row, run, credit: place.credit, result, unknownMetrics };
}
