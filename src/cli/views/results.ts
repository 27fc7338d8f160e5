import { ABSENT, formatCount, formatNumber } from '../../core/format.ts';
import { groupBy } from '../../core/lists.ts';
import { idOfMachine } from '../../core/machine-id.ts';
import { seriesOf } from '../../core/pareto.ts';
import { unknownPrefixOf } from '../../core/registry/prefix.ts';
import type { Result } from '../../core/result.ts';
import { isTimedResult } from '../../core/timed-work.ts';
import { type Column, figure, table, text } from '../table.ts';
import { remarks } from './report.ts';
import { COMPUTE_COLUMNS, IMAGE_COLUMNS } from './timed-results.ts';

/** A column that only some results can fill, and that is left out when none does. */
const metric = (title: string, name: string, format: (value: number) => string = formatNumber): Column<Result> =>
  figure(title, ({ metrics }) => (metrics[name] === undefined ? '' : format(metrics[name])));

/** Some sources give only means. */
const middle = (title: string, name: string): Column<Result> =>
  figure(title, ({ metrics }) => {
    const [median, mean] = [metrics[`median_${name}`], metrics[`mean_${name}`]];
    return median === undefined && mean !== undefined ? `mean ${formatNumber(mean)}` : formatNumber(median);
  });

function modelOf(result: Result): string {
  const [name, prefix] = [result.model?.replace(/^.*[\\/](?=.*\.gguf$)/, '') ?? ABSENT, unknownPrefixOf(result)];
  return prefix === null || prefix === name ? name : `${prefix} (${name})`;
}

/** Elsewhere the time to the first token says as much. */
const promptSpeed = ({ metrics, osl }: Result): string =>
  osl === 0 && metrics.prefill_tok_s !== undefined ? formatNumber(metrics.prefill_tok_s) : '';

const toThreeDigits = (value: number): string => (value >= 1 ? formatNumber(value) : value.toPrecision(3));

/** A GitHub run is known by its whole number. */
const runName = ({ run_id }: Result): string => (/^\d+$/.test(run_id) ? run_id : run_id.slice(0, 8));

function engineOf({ framework, spec_method, disagg }: Result): string {
  return [framework ?? ABSENT, spec_method !== 'none' && spec_method, disagg && 'disagg'].filter(Boolean).join(' ');
}

function costNote(pricing: Result['pricing']): string {
  if (pricing?.own) return pricing.own.power_w === null ? 'own cost without electricity' : 'own cost';
  return pricing?.per === 'machine' ? 'whole-machine cost' : '';
}

function notesOf(result: Result): string {
  const { setup, pricing } = result;
  const facts = [setup.task, setup.scenario, setup.depth && `depth ${setup.depth}`];
  return [...facts, costNote(pricing), remarks(result)].filter(Boolean).join(', ');
}

/** Blank where all are of one machine. Two that have had one name get the start of their ids. */
function machineColumn(rows: readonly Result[]): Column<Result> {
  const ids = new Map<string, Set<string | null>>();
  for (const row of rows)
    if (row.machine) ids.set(row.machine, (ids.get(row.machine) ?? new Set<string | null>()).add(idOfMachine(row)));
  const isShared = (name: string): boolean => [...(ids.get(name) ?? [])].filter(Boolean).length > 1;
  const isNeeded = ids.size > 1 || [...ids.keys()].some(isShared);
  return text('Machine', (row) => {
    if (!isNeeded || !row.machine) return '';
    return isShared(row.machine) && idOfMachine(row)
      ? `${row.machine} (${idOfMachine(row)?.slice(0, 6)})`
      : row.machine;
  });
}

export const RESULT_COLUMNS: Column<Result>[] = [
  text('Date', ({ date }) => date ?? ABSENT),
  text('Run', runName),
  text('Model', modelOf),
  text('Hardware', ({ hardware }) => hardware ?? ABSENT),
  figure('GPUs', ({ gpus }) => (gpus ? formatCount(gpus) : '')),
  text('Engine', engineOf),
  text('Precision', ({ precision }) => precision ?? ABSENT),
  // What was measured here, and the nominal lengths that an imported result is filed under.
  figure('In', ({ metrics, isl, source }) => formatCount((source && isl) || (metrics.mean_input_tokens ?? null))),
  figure('Out', ({ metrics, osl, source }) => formatCount((source && osl) || (metrics.mean_output_tokens ?? null))),
  figure('Users', ({ concurrency }) => formatCount(concurrency)),
  figure('Rate', ({ rate }) => String(rate ?? '')),
  middle('TTFT ms', 'ttft_ms'),
  figure('Prompt tok/s', promptSpeed),
  middle('Tok/s/user', 'intvty'),
  figure('Tok/s', ({ metrics }) => formatNumber(metrics.output_throughput)),
  metric('Total tok/s/GPU', 'tput_per_gpu'),
  metric('$/Mtok', 'usd_per_mtok_total', toThreeDigits),
  metric('$/Mtok out', 'usd_per_mtok_output', toThreeDigits),
  metric('Tok/s/MW', 'tok_s_per_mw'),
  metric('J/tok', 'j_per_token', toThreeDigits),
  metric('Score', 'score', (score) => score.toFixed(4)),
  text('Notes', notesOf),
];

/** With the machine after the run. */
const resultColumns = (rows: readonly Result[]): Column<Result>[] =>
  RESULT_COLUMNS.toSpliced(2, 0, machineColumn(rows));

/** Rows come by date and id, which shuffles a day's. For reading: each run together, and each of its curves by load. */
export function byRun(rows: readonly Result[]): Result[] {
  const load = ({ rate, concurrency }: Result): number => rate ?? concurrency ?? 0;
  const keyed = rows.map((row) => ({ row, series: seriesOf(row) }));
  const runs = groupBy(keyed, ({ row }) => `${row.date} ${row.run_id}`);
  return [...runs.values()].flatMap((some) =>
    some
      .sort(
        (a, b) =>
          a.row.lane - b.row.lane ||
          a.series.localeCompare(b.series, 'en', { numeric: true }) ||
          (a.row.gpus ?? 0) - (b.row.gpus ?? 0) ||
          load(a.row) - load(b.row),
      )
      .map(({ row }) => row),
  );
}

/** A table for each sort of figure that the rows have: tokens, primes and images. */
export function resultTables(rows: readonly Result[]): string[] {
  const ofTokens = rows.filter((row) => !isTimedResult(row));
  const timed = Object.entries({ compute: COMPUTE_COLUMNS, image: IMAGE_COLUMNS }).map(([kind, columns]) => {
    const own = rows.filter((row) => row.kind === kind);
    return { own, columns: [...RESULT_COLUMNS.slice(0, 2), machineColumn(own), ...columns] };
  });
  return [{ own: ofTokens, columns: resultColumns(ofTokens) }, ...timed]
    .flatMap(({ own, columns }) => (own.length > 0 ? ['', ...table(columns, own)] : []))
    .slice(1);
}
