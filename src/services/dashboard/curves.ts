// The series and points of one chart.
import { setImmediate } from 'node:timers/promises';
import { collect } from '../../core/dashboard/collect.ts';
import type { Curves, Days } from '../../core/dashboard/curves.ts';
import { byAge, joined, newestOf, only } from '../../core/dashboard/editions.ts';
import { groupBy } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { namedResult } from '../../core/registry/resolve.ts';
import { daysOf, newestRowsOf, rowsOf, runsOf, type Sourced, type Span } from '../../store/dashboard/curves.ts';
import { loadRegistry } from '../../store/registry.ts';
import { rawResultOf } from '../../store/result-rows.ts';
import type { Store } from '../../store/schema.ts';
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
  series?: string;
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

export async function readCurves(store: Store, question: CurvesQuestion): Promise<Curves> {
  const registry = await loadRegistry(store);
  const parts = await partsIn(store, registry, question);
  async function read(rowsIn: typeof rowsOf): Promise<Curves> {
    const found: Curves[] = [];
    const sources: Sourced[] = [];
    for (const part of parts) {
      const results = (await rowsIn(store, part, question)).map((row) =>
        namedResult(rawResultOf(row), registry, part.names),
      );
      found.push({ ...collect(results, registry), runs: [] });
      sources.push(
        ...new Map(results.map(({ run_id, source }) => [run_id + source?.credit, { run_id, source }])).values(),
      );
      // A long history takes a second or two, and the hub must go on answering agents.
      await setImmediate();
    }
    const curves = { ...joined(found), runs: await runsOf(store, sources) };
    const wanted = curves.series.filter(
      ({ key, origin }) => key === (question.series ?? key) && (origin === 'own' || !question.isOwn),
    );
    return only(curves, wanted);
  }
  if (question.isPooled) return read(rowsOf);
  const newest = newestOf(await read(newestRowsOf));
  // Such a run holds only part of a curve, and the rest may be of any age.
  return newest.runs.some(({ is_append_only }) => is_append_only) ? newestOf(await read(rowsOf)) : newest;
}

export async function readDays(store: Store, filter: SliceFilter): Promise<Days> {
  const found: Awaited<ReturnType<typeof daysOf>>[] = [];
  for (const part of await partsIn(store, await loadRegistry(store), filter)) found.push(await daysOf(store, part));
  const days = [...groupBy(found.flat(), ({ date, run_id }) => `${date} ${run_id}`).values()].map((same) => {
    const { date, run_id } = same[0] as (typeof same)[number];
    return { date: date || null, run_id, results: same.reduce((sum, { results }) => sum + results, 0) };
  });
  return { days: days.sort(byAge([])).reverse() };
}
