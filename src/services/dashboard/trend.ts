// A slice's trend. Its history may be too long to send, so it is worked out here.
import type { Side } from '../../core/compare/workloads.ts';
import type { Curves } from '../../core/dashboard/curves.ts';
import { joined, only } from '../../core/dashboard/editions.ts';
import { type Evidence, type TrendQuestion, trendOf } from '../../core/dashboard/trend/build.ts';
import { judgeByIntervals } from '../../core/dashboard/trend/intervals.ts';
import type { Trend } from '../../core/dashboard/trend/trend.ts';
import { specOfLane } from '../../core/run-spec.ts';
import type { RunSpec } from '../../core/spec.ts';
import { changesOf } from '../../store/dashboard/changelogs.ts';
import { rowsWithIds } from '../../store/dashboard/point.ts';
import { loadRegistry } from '../../store/registry.ts';
import { resultsOf } from '../../store/results.ts';
import { untilRevised } from '../../store/revision.ts';
import { runById } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { type CurvesQuestion, countIn, readCurves, type SliceFilter } from './curves.ts';

interface History {
  curves: Curves;
  /** By result, for those that may have intervals. */
  sides: Map<string, Side>;
}

type HistoryFilter = SliceFilter & Pick<CurvesQuestion, 'series'>;

async function readHistory(store: Store, filter: HistoryFilter): Promise<History> {
  const curves = await readCurves(store, { ...filter, isPooled: true });
  // InferenceX's rows count no requests, so nothing bounds them, and they are most of any long history.
  const bounded = curves.series.filter(({ origin, method }) => origin === 'own' || !method.startsWith('inferencex'));
  const { points, runs } = only(curves, bounded);
  const specs = new Map<string, RunSpec | undefined>();
  for (const { id, kind } of runs) if (kind !== 'imported') specs.set(id, (await runById(store, id))?.spec);
  const rows = await rowsWithIds(
    store,
    points.map(({ id }) => id),
  );
  const sides = resultsOf(rows, await loadRegistry(store)).map((result): [string, Side] => {
    const spec = specs.get(result.run_id);
    const entrant = { id: result.machine_id, name: result.machine };
    return [result.id, { result, entrant, spec: spec ? specOfLane(spec, result.lane) : null }];
  });
  return { curves, sides: new Map(sides) };
}

const MOST_KEPT = 3;
/** Points of a history that is too large to be kept beside another such. */
const LARGE = 30_000;
const keptFor = untilRevised(async () => new Map<string, { history: Promise<History>; isLarge: boolean }>());

/** Reading takes far longer than the arithmetic, so another target or measure reads nothing again. */
async function historyOf(store: Store, filter: HistoryFilter): Promise<History> {
  const isLarge = !filter.series && (await countIn(store, filter)) > LARGE;
  const [kept, key] = [await keptFor(store), JSON.stringify(filter)];
  const history = kept.get(key)?.history ?? readHistory(store, filter);
  for (const [other, one] of kept) if (other === key || (isLarge && one.isLarge)) kept.delete(other);
  kept.set(key, { history, isLarge });
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) kept.delete(old);
  history.catch(() => kept.delete(key));
  return history;
}

/** `mine` are keys of the user's own series, of any model, to go beside the slice's. */
export async function readTrend(
  store: Store,
  filter: SliceFilter,
  question: TrendQuestion,
  mine: string[] = [],
): Promise<Trend> {
  const slice = await historyOf(store, filter);
  const own = mine.length > 0 ? await historyOf(store, { kind: filter.kind, isOwn: true, series: mine }) : null;
  const curves = own ? joined([slice.curves, own.curves]) : slice.curves;
  const sideOf = (id: string): Side | undefined => slice.sides.get(id) ?? own?.sides.get(id);
  const evidence: Evidence = {
    intervalsOf: ({ id }) => sideOf(id)?.result.intervals ?? {},
    compare(pairs): ReturnType<Evidence['compare']> {
      const known = pairs.flatMap(([before, after]): [Side, Side][] => {
        const [a, b] = [sideOf(before.id), sideOf(after.id)];
        return a && b ? [[a, b]] : [];
      });
      return judgeByIntervals(known, question.measure, question.threshold / 100);
    },
  };
  const trend = trendOf(curves, question, evidence);
  const runs = new Set(trend.runs.map(({ id }) => id));
  const changelog = (await changesOf(store, {})).filter(({ run_id }) => runs.has(run_id ?? ''));
  return { ...trend, series: trend.series.map(({ ownership: _, ...rest }) => rest), changelog };
}
