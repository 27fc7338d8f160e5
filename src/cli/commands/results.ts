import { type Command, Option } from 'commander';
import { resultsCsv } from '../../core/csv.ts';
import { plural } from '../../core/format.ts';
import { frontiersOf, pointOf, seriesOf } from '../../core/pareto.ts';
import { choosePrices } from '../../core/registry/cost.ts';
import { TIERS } from '../../core/registry/entries.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Result } from '../../core/result.ts';
import { safeJson } from '../../core/text.ts';
import type { HubChoice, HubClient } from '../../services/hub-client/find.ts';
import { hubRegistry, hubResults } from '../../services/hub-client/store.ts';
import { loadRegistry } from '../../store/registry.ts';
import { type ResultFilter, streamResults } from '../../store/results.ts';
import { findAnyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { namedHub, storeOptions } from '../options/hub.ts';
import { note, paint, print, write } from '../terminal.ts';
import { CostNotes } from '../views/cost-notes.ts';
import { byRun, resultTables } from '../views/results.ts';
import { withStoreBriefly } from '../with-store.ts';
import { wrap } from '../wrap.ts';

interface Filter extends Omit<ResultFilter, 'runId' | 'sequence' | 'ids'> {
  run?: string;
  seq?: string;
}

interface Options extends Filter, HubChoice {
  pareto?: boolean;
  csv?: boolean;
  json?: boolean;
}

/** Each call reads them again. */
type Results = () => AsyncIterable<Result>;

/** A table needs its rows to align them, so a long one is printed as several. */
const TABLE_ROWS = 1000;

async function asJson(results: Results): Promise<void> {
  let opening = '{"results":[\n';
  for await (const result of results()) {
    await write(opening + safeJson(result));
    opening = ',\n';
  }
  await write(opening === ',\n' ? '\n]}\n' : '{"results":[]}\n');
}

async function asCsv(results: Results): Promise<void> {
  for await (const line of resultsCsv(results)) await write(line);
}

/** Frontiers read best one at a time, each from its slowest point to its fastest. */
function bySeries(rows: Result[]): Result[] {
  return rows
    .map((result) => ({ result, series: seriesOf(result), x: pointOf(result)?.x ?? 0 }))
    .sort((a, b) => (a.series === b.series ? a.x - b.x : a.series < b.series ? -1 : 1))
    .map(({ result }) => result);
}

async function asTable(results: Results, isPareto: boolean, notes: CostNotes, whenEmpty: string): Promise<void> {
  const rows: Result[] = [];
  const flush = (): Promise<void> => print(resultTables(isPareto ? bySeries(rows.splice(0)) : byRun(rows.splice(0))));
  for await (const result of results()) {
    if (rows.length === TABLE_ROWS * (isPareto ? 10 : 1)) await flush();
    rows.push(result);
    notes.add(result);
  }
  if (rows.length === 0) return note(whenEmpty);
  await flush();
  for (const line of notes.lines()) await print([paint('dim', wrap(line))]);
}

/** A store's results under the command's filter. */
interface Shelf {
  results(ids?: ReadonlySet<string>): AsyncIterable<Result>;
  registry(): Promise<Registry>;
}

async function ownShelf(store: Store, { run, seq, ...names }: Filter): Promise<Shelf> {
  const filter = { ...names, sequence: seq, runId: run === undefined ? undefined : (await findAnyRun(store, run)).id };
  return {
    results: (ids): AsyncIterable<Result> => streamResults(store, { ...filter, ids }),
    registry: (): Promise<Registry> => loadRegistry(store),
  };
}

function hubShelf(hub: HubClient, filter: Filter): Shelf {
  return {
    async *results(ids): AsyncGenerator<Result> {
      for await (const result of hubResults(hub, { ...filter })) if (ids?.has(result.id) ?? true) yield result;
    },
    registry: (): Promise<Registry> => hubRegistry(hub),
  };
}

async function show(shelf: Shelf, { pareto = false, csv, json, prices, tier }: Options): Promise<void> {
  const frontiers = pareto ? await frontiersOf(shelf.results()) : undefined;
  const [ids, unplaced] = [frontiers?.ids(), frontiers?.unplaced ?? 0];
  if (unplaced > 0) note(`Left out ${plural(unplaced, 'result')} with no median interactivity or no throughput.`);
  const results: Results = () => shelf.results(ids);
  if (json || csv) return json ? asJson(results) : asCsv(results);
  const registry = await shelf.registry();
  const whenEmpty =
    unplaced > 0
      ? 'That leaves no frontier. Without --pareto they are listed.'
      : pareto
        ? 'No results that match have a frontier. Compute and image races have none; without --pareto they are listed.'
        : 'No results match. `pitwall race`, `sweep`, `compute`, `image` and `import` make some, and `pitwall runs` lists what is stored.';
  await asTable(results, pareto, new CostNotes(registry, choosePrices(registry, { prices, tier })), whenEmpty);
}

async function run(options: Options): Promise<void> {
  const { pareto: _pareto, csv: _csv, json: _json, hub: _hub, pin: _pin, ...filter } = options;
  const hub = await namedHub(options);
  if (hub) return show(hubShelf(hub, filter), options);
  return withStoreBriefly(async (store) => show(await ownShelf(store, filter), options));
}

export function define(command: Command): void {
  command
    .option('--model <name>', 'only this model or checkpoint')
    .option('--hardware <name>', 'only this hardware')
    .option('--machine <name>', 'only this machine, under any name that it has had')
    .option('--framework <name>', 'only this engine')
    .option('--precision <name>', 'only this precision')
    .option('--seq <name>', 'only these lengths, such as 1k1k')
    .option('--kind <kind>', 'only this kind, such as sweep, race, compute, image or eval')
    .option('--run <id>', 'only this run')
    .option('--pareto', "only each series' frontier of tok/s/user against tok/s/GPU")
    .option('--prices <set>', 'the price set for costs, or own (default: own where given, else the newest that ships)')
    .option('--tier <tier>', `the set's tier: ${TIERS.join(', ')} (default: ${TIERS[0]})`)
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action(run);
  storeOptions(command);
}
