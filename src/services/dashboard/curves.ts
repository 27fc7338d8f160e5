// The series and points of one chart.
import { setImmediate } from 'node:timers/promises';
import { collect } from '../../core/dashboard/collect.ts';
import type { Curves, Days, Point } from '../../core/dashboard/curves.ts';
import { byAge, joined, narrowed, newestOf, only } from '../../core/dashboard/editions.ts';
import { byText, groupBy } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { namedResult } from '../../core/registry/resolve.ts';
import { sum } from '../../core/stats.ts';
import { rowsOf, rowsOnDays, runsOf, type Sourced, type Span } from '../../store/dashboard/curves.ts';
import { loadRegistry } from '../../store/registry.ts';
import { type JoinedRow, rawResultOf } from '../../store/result-rows.ts';
import type { Store } from '../../store/schema.ts';
import { daysOfRun, endOf, newestDays, type RunDay, runDaysOf } from '../../store/summary/find-days.ts';
import type { Part } from '../../store/summary/tables.ts';
import { type NamedPart, partsOf } from './catalog.ts';

/** What is left out matches everything. */
export interface SliceFilter {
  kind: string;
  model?: string;
  workload?: string;
  precisions?: readonly string[];
  /** Only what Pitwall measured. */
  isOwn?: boolean;
}

export interface CurvesQuestion extends SliceFilter, Span {
  /** Every run's points, and not only each series' newest. */
  isPooled?: boolean;
  /** Only these, by their keys. */
  series?: readonly string[];
}

async function partsIn(store: Store, registry: Registry, filter: SliceFilter): Promise<NamedPart[]> {
  const { kind, model, workload, precisions, isOwn } = filter;
  return (await partsOf(store, registry)).filter(
    (part) =>
      part.kind === kind &&
      (model ?? part.model) === part.model &&
      (workload ?? part.workload) === part.workload &&
      (precisions?.includes(part.precision) ?? true) &&
      (part.own > 0 || !isOwn),
  );
}

/** Of successful results, at most. */
export async function countIn(store: Store, filter: SliceFilter): Promise<number> {
  return sum((await partsIn(store, await loadRegistry(store), filter)).map(({ results }) => results));
}

const keyOf = ({ config_id, kind, isl, osl, method }: Part): string => `${config_id} ${kind} ${isl} ${osl} ${method}`;

/** Each part's own series and points, with one result for each of their runs and credits. */
interface Drawn extends Omit<Curves, 'runs'> {
  part: NamedPart;
  sources: Sourced[];
}

/** Each row brings copies of the same few texts, which are a fifth of what a long history holds. */
function shareTexts(points: Point[]): void {
  const texts = new Map<string | null, string | null>();
  for (const point of points) {
    for (const name of ['run_id', 'date', 'version', 'parallelism'] as const) {
      if (!texts.has(point[name])) texts.set(point[name], point[name]);
      point[name] = texts.get(point[name]) as string;
    }
  }
}

function draw(part: NamedPart, rows: readonly JoinedRow[], registry: Registry, question: CurvesQuestion): Drawn {
  const results = rows.map((row) => namedResult(rawResultOf(row), registry, part.names));
  const all = { ...collect(results, registry), runs: [] };
  if (question.isPooled) shareTexts(all.points);
  const wanted = all.series.filter(
    ({ key, origin }) => (question.series?.includes(key) ?? true) && (origin === 'own' || !question.isOwn),
  );
  const sources = new Map(results.map(({ run_id, source }) => [run_id + source?.credit, { run_id, source }]));
  return { ...only(all, wanted), part, sources: [...sources.values()] };
}

async function curvesOf(store: Store, drawn: readonly Drawn[]): Promise<Curves> {
  const { series, points } = joined(drawn.map((some) => ({ ...some, runs: [] })));
  const runs = await runsOf(
    store,
    drawn.flatMap(({ sources }) => sources),
  );
  return narrowed({ series, runs }, points);
}

/** Past this many editions that each add to the one before, reading all of them at once is quicker. */
const MOST_STEPS_BACK = 4;

export async function readCurves(store: Store, question: CurvesQuestion): Promise<Curves> {
  const registry = await loadRegistry(store);
  const parts = await partsIn(store, registry, question);
  const { until, runId, series, isPooled } = question;
  const to = until && endOf(until);

  async function drawSince(from?: string): Promise<Drawn[]> {
    const days = await (runId ? daysOfRun(store, parts, runId) : newestDays(store, parts, 'series', { from, to }));
    const rows = groupBy(await rowsOnDays(store, days, question), keyOf);
    return parts.map((part) => draw(part, rows.get(keyOf(part)) ?? [], registry, question));
  }

  async function readAll(): Promise<Curves> {
    const holders = series
      ? (await drawSince()).filter((some) => some.series.length > 0).map(({ part }) => part)
      : parts;
    const drawn: Drawn[] = [];
    for (const part of holders) {
      for await (const rows of rowsOf(store, part, question)) {
        drawn.push(draw(part, rows, registry, question));
        // A long history takes seconds, and the hub must go on answering agents.
        await setImmediate();
      }
    }
    return curvesOf(store, drawn);
  }

  if (isPooled) return readAll();
  let from: string | undefined;
  for (let step = 0; step <= MOST_STEPS_BACK; step++) {
    const newest = newestOf(await curvesOf(store, await drawSince(from)));
    // Such a run holds only part of a curve, and the rest is in the edition before it.
    const appending = new Set(newest.runs.flatMap(({ id, is_append_only }) => (is_append_only ? [id] : [])));
    const [earliest] = newest.points.flatMap(({ run_id, date }) => (appending.has(run_id) ? [date ?? ''] : [])).sort();
    if (earliest === undefined || (from !== undefined && from <= earliest)) return newest;
    from = earliest;
  }
  return newestOf(await readAll());
}

export async function readDays(store: Store, filter: SliceFilter): Promise<Days> {
  const found = await runDaysOf(store, await partsIn(store, await loadRegistry(store), filter));
  const days = [...groupBy(found, ({ date, run_id }) => `${date} ${run_id}`).values()].map((same) => {
    const { date, run_id } = same[0] as RunDay;
    return { date: date || null, run_id, results: sum(same.map(({ results }) => results)) };
  });
  const older = byAge([]);
  return { days: days.sort((a, b) => older(b, a) || byText(b.run_id, a.run_id)) };
}
