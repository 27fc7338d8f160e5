import { idOfMachine } from './machine-id.ts';
import type { RequestRecord, Result } from './result.ts';
import { isTimedKind } from './run-spec.ts';
import { visible } from './text.ts';

export type Cell = string | number | boolean | null | undefined;

function cell(value: Cell): string {
  if (typeof value === 'object' && value !== null) return cell(JSON.stringify(value));
  if (typeof value !== 'string') return String(value ?? '');
  // CSV is printed to terminals too. JSON keeps control characters exactly.
  const shown = visible(value);
  // Spreadsheets run a cell that starts like a formula, and an apostrophe makes it text.
  const text = /^(\s*[=+\-@]|\t)/.test(shown) ? `'${shown}` : shown;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(cell).join(',')}\n`;
}

const RESULT_FIELDS = [
  'id',
  'run_id',
  'kind',
  'status',
  'error',
  'date',
  'label',
  'method',
  'machine',
  'model_raw',
  'model',
  'model_digest',
  'hardware',
  'framework',
  'precision',
  'spec_method',
  'disagg',
  'gpus',
  'isl',
  'osl',
  'concurrency',
] as const;

const asJson = (facts: object): string | null => (Object.keys(facts).length > 0 ? JSON.stringify(facts) : null);

/** What a compute or image result was asked, so that a spreadsheet can group like work. */
const WORK_FIELDS = ['algorithm', 'n', 'width', 'height', 'steps', 'sampler', 'scheduler'];

/** After the metrics, so that no column of an earlier release has moved. */
const LATER_CELLS: Record<string, (result: Result) => Cell> = {
  sequence: ({ sequence }) => sequence,
  tp: ({ setup }) => setup.tp as Cell,
  task: ({ setup }) => setup.task as Cell,
  setup: ({ setup }) => asJson(setup),
  details: ({ details }) => asJson(details),
  unregistered: ({ unregistered }) => unregistered.join(' '),
  prices: ({ pricing }) => pricing?.prices,
  tier: ({ pricing }) => pricing?.tier,
  priced_per: ({ pricing }) => pricing?.per,
  source_file: ({ source }) => source?.file,
  source_url: ({ source }) => source?.url,
  credit: ({ source }) => source?.credit,
  metered_energy: ({ metered }) => metered?.energy,
  metered_memory: ({ metered }) => metered?.memory,
  machine_id: idOfMachine,
  ...Object.fromEntries(
    WORK_FIELDS.map((name) => [name, ({ kind, setup }: Result) => (isTimedKind(kind) ? (setup[name] as Cell) : null)]),
  ),
  torch: ({ details }) => details.torch as Cell,
};

/** A result's metrics, and then the ends of their 95% intervals. */
function figuresOf({ metrics, intervals }: Result): Record<string, number> {
  const ends = Object.entries(intervals).flatMap(([name, { low, high }]) => [
    [`${name}_low`, low],
    [`${name}_high`, high],
  ]);
  return { ...metrics, ...Object.fromEntries(ends) };
}

/** Metrics are open-ended, so the caller names the ones that its results have. */
function resultHeader(metrics: readonly string[]): string {
  return csvLine([
    ...RESULT_FIELDS,
    'engine_version',
    'backend',
    'flags',
    'rate',
    ...metrics,
    ...Object.keys(LATER_CELLS),
  ]);
}

function resultLine(result: Result, metrics: readonly string[]): string {
  const figures = figuresOf(result);
  return csvLine([
    ...RESULT_FIELDS.map((field) => result[field]),
    result.engine?.version,
    result.engine?.backend,
    result.flags.map((flag) => flag.code).join(' '),
    result.rate,
    ...metrics.map((name) => (Object.hasOwn(figures, name) ? figures[name] : null)),
    ...Object.values(LATER_CELLS).map((cellOf) => cellOf(result)),
  ]);
}

/** Reads them twice, since the header must name every metric before the first row, and they may not fit in memory. */
export async function* resultsCsv(results: () => AsyncIterable<Result> | Iterable<Result>): AsyncGenerator<string> {
  const names = new Set<string>();
  for await (const result of results()) for (const name in figuresOf(result)) names.add(name);
  const metrics = [...names];
  yield resultHeader(metrics);
  for await (const result of results()) yield resultLine(result, metrics);
}

const REQUEST_FIELDS = [
  'result_id',
  'repeat',
  'index',
  'status',
  'error',
  'start_ms',
  'ttft_ms',
  'first_answer_ms',
  'e2el_ms',
  'tpot_ms',
  'input_tokens',
  'output_tokens',
  'cached_tokens',
  'hidden_tokens',
  'tokens_estimated',
  'finish_reason',
  'engine_load_ms',
  'engine_prompt_ms',
  'engine_generation_ms',
  'output',
  'reasoning',
  'scheduled_ms',
  'resent',
  'lost_ms',
  'asked_input_tokens',
  'asked_output_tokens',
] as const;

export const REQUEST_HEADER = csvLine(REQUEST_FIELDS);

export function requestLine(record: RequestRecord & { result_id: string }): string {
  return csvLine(REQUEST_FIELDS.map((field) => record[field]));
}
