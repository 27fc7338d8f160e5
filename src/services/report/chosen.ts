// Reads all that a report is written from.
import type { AnyRunWithResults } from '../../core/api.ts';
import type { CurveRun } from '../../core/dashboard/curves.ts';
import type { Names } from '../../core/dashboard/names.ts';
import type { Terms } from '../../core/dashboard/rates.ts';
import { PitwallError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { groupBy } from '../../core/lists.ts';
import { choosePrices } from '../../core/registry/cost.ts';
import { fold, type Registry } from '../../core/registry/registry.ts';
import type { Result } from '../../core/result.ts';
import type { AnyRun } from '../../core/run.ts';
import { oneLine } from '../../core/text.ts';
import { runsOf } from '../../store/dashboard/curves.ts';
import { loadRegistry } from '../../store/registry.ts';
import { streamResults } from '../../store/results.ts';
import { everyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { namesOf } from '../dashboard/catalog.ts';
import { withPruned } from '../retention/kept.ts';
import { runsNamed } from '../runs/chosen-runs.ts';
import { runDetail } from '../runs/read-runs.ts';
import { type Gallery, readGallery } from './gallery.ts';
import { withheld } from './withheld.ts';

/** Each is a row of a table, and many more would make a file that no one opens twice. */
const MOST_RESULTS = 10_000;

/** What a report can be narrowed by, as its flags name them. */
export const NARROWED_BY = ['model', 'hardware', 'precision', 'seq'] as const;

type Narrowing = (typeof NARROWED_BY)[number];

/** A result must match one of the names that each narrowing has. */
export interface ReportOrder extends Partial<Record<Narrowing, string | readonly string[]>> {
  /** Ids, or their starts. By default every run that has a matching result. */
  runs?: readonly string[];
  prices?: string;
  tier?: string;
  /** US dollars for an hour of one GPU, by any of its names. */
  usd?: ReadonlyMap<string, number>;
  /** The tokens a second for each user at which curves are compared. */
  target?: number;
  title?: string;
  /** With races' written prompts, their replies and pictures, and errors that may quote them. */
  withText?: boolean;
}

export interface Chosen {
  order: ReportOrder;
  runs: AnyRunWithResults[];
  results: Result[];
  sources: CurveRun[];
  registry: Registry;
  names: Names;
  terms: Terms;
  /** By result. Empty unless they were asked for. */
  replies: Map<string, string>;
  gallery: Gallery;
}

export const namesIn = (order: ReportOrder, field: Narrowing): string[] => [order[field] ?? []].flat();

type Match = Partial<Record<Narrowing, string>>;

/** Every way to take one name of each narrowing. */
function matchesOf(order: ReportOrder): Match[] {
  let matches: Match[] = [{}];
  for (const field of NARROWED_BY) {
    const names = namesIn(order, field);
    if (names.length > 0) matches = matches.flatMap((match) => names.map((name) => ({ ...match, [field]: name })));
  }
  return matches;
}

/** A misspelt GPU must not pass for one that lost. */
function checkAllFound(order: ReportOrder, fruitful: readonly Match[]): void {
  for (const field of NARROWED_BY) {
    const lost = namesIn(order, field).find((name) => !fruitful.some((match) => match[field] === name));
    if (lost === undefined) continue;
    const problem = `No result matches --${field} ${oneLine(lost, 60)} and the other options.`;
    throw new PitwallError('not_found', `${problem} Check the name with \`pitwall results\`, or leave it out.`);
  }
}

async function resultsOf(store: Store, order: ReportOrder, runs: AnyRun[] | null): Promise<Result[]> {
  // Two names may mean one GPU.
  const found = new Map<string, Result>();
  const fruitful = new Set<Match>();
  const matches = matchesOf(order);
  for (const runId of runs?.map(({ id }) => id) ?? [undefined]) {
    for (const match of matches) {
      const { seq, ...names } = match;
      for await (const result of streamResults(store, { ...names, sequence: seq, runId })) {
        fruitful.add(match);
        if (found.set(result.id, result).size <= MOST_RESULTS) continue;
        const problem = `A report takes at most ${formatCount(MOST_RESULTS)} results, and more than that match.`;
        const remedy = 'Name fewer runs, or narrow it with --model, --hardware, --precision or --seq.';
        throw new PitwallError('usage', `${problem} ${remedy}`);
      }
    }
  }
  if (found.size > 0) checkAllFound(order, [...fruitful]);
  const results = [...found.values()];
  const load = ({ rate, concurrency }: Result): number => rate ?? concurrency ?? 0;
  return results.sort((a, b) => a.lane - b.lane || (a.isl ?? 0) - (b.isl ?? 0) || load(a) - load(b));
}

/** An unregistered name's key is all of it in lower case, a model's folders included, so it gets a label. */
function namesFor(results: readonly Result[], registry: Registry): Names {
  const names = namesOf(registry);
  const labelsOf = (field: 'model' | 'hardware'): object =>
    Object.fromEntries(
      results
        .filter(({ unregistered }) => unregistered.includes(field))
        .map((result) => [result[field], { label: result[`${field}_raw`] }]),
    );
  const { model, gpu } = names.entries;
  const labelled = { model: { ...labelsOf('model'), ...model }, gpu: { ...labelsOf('hardware'), ...gpu } };
  return { ...names, entries: { ...names.entries, ...labelled } };
}

function termsOf(order: ReportOrder, results: readonly Result[], registry: Registry): Terms {
  const { prices, tier } = choosePrices(registry, order);
  const usd = [...(order.usd ?? [])].map(([name, price]): [string, number] => {
    const key = registry.keyOf('gpu', name) ?? fold(name);
    if (results.some(({ hardware }) => hardware === key)) return [key, price];
    throw new PitwallError('usage', `--price names "${name}", on which none of these results ran. Check the name.`);
  });
  return { prices, tier, usd: new Map(usd), kw: new Map() };
}

async function repliesOf(store: Store, runs: readonly AnyRun[]): Promise<Map<string, string>> {
  const replies = new Map<string, string>();
  for (const { id } of runs.filter(({ kind }) => kind === 'race')) {
    for (const { result_id, text, reasoning } of (await runDetail(store, id)).outputs) {
      replies.set(result_id, text || reasoning);
    }
  }
  return replies;
}

export async function readChosen(store: Store, order: ReportOrder): Promise<Chosen> {
  const registry = await loadRegistry(store);
  const named = order.runs?.length ? await runsNamed(store, order.runs) : null;
  const results = await resultsOf(store, order, named);
  const terms = termsOf(order, results, registry);
  if (results.length === 0) {
    const remedy = '`pitwall runs` lists what is stored, and `pitwall race`, `sweep` and `import` make more.';
    throw new PitwallError('not_found', `No results match, so there is nothing to report. ${remedy}`);
  }
  const byRun = groupBy(results, ({ run_id }) => run_id);
  const runs = named ?? [];
  if (!named) for await (const run of everyRun(store)) if (byRun.has(run.id)) runs.push(run);
  const replies = order.withText ? await repliesOf(store, runs) : new Map();
  const stored: AnyRunWithResults[] = [];
  for (const run of runs) stored.push({ run: await withPruned(store, run), results: byRun.get(run.id) ?? [] });
  const shown = stored.map((one) => withheld(one, order.withText));
  const all = shown.flatMap((one) => one.results);
  return {
    ...{ order, registry, terms, runs: shown, results: all, names: namesFor(all, registry) },
    sources: await runsOf(store, results),
    replies,
    gallery: await readGallery(store, stored, order.withText),
  };
}
