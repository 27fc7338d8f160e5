// A series' curve as each of its runs left it. Points of different runs and images are never joined unasked.
import { byText, groupBy } from '../lists.ts';
import type { CurveRun, Curves, Point, Series } from './curves.ts';

export interface Edition {
  run_id: string;
  date: string | null;
  /** With those of the edition before, where its run only added to that. */
  points: Point[];
}

type Dated = Pick<Edition, 'run_id' | 'date'>;

/** GitHub numbers its runs as they start. */
const numberOf = (id: string): number => (/^\d{1,15}$/.test(id) ? Number(id) : 0);

/** Oldest first, and the undated before those. Zero where nothing says which of two runs came first. */
export function byAge(runs: readonly Pick<CurveRun, 'id' | 'started_at'>[]): (a: Dated, b: Dated) => number {
  const starts = new Map(runs.map(({ id, started_at }) => [id, started_at ?? '']));
  // A start that is only a day says nothing of the order within it.
  const timeOf = ({ run_id }: Dated): string => (starts.get(run_id) ?? '').slice(11);
  return (a, b) =>
    byText(a.date ?? '', b.date ?? '') ||
    (timeOf(a) && timeOf(b) ? byText(timeOf(a), timeOf(b)) : 0) ||
    numberOf(a.run_id) - numberOf(b.run_id);
}

const versionsOf = ({ points }: Edition): string => [...new Set(points.map(({ version }) => version))].sort().join();

/** By series, oldest first. A file that names no run can hold several dates, and each is an edition. */
export function editionsOf({ points, runs }: Pick<Curves, 'points' | 'runs'>): Map<string, Edition[]> {
  const older = byAge(runs);
  const appending = new Set(runs.flatMap(({ id, is_append_only }) => (is_append_only ? [id] : [])));
  const entries = [...groupBy(points, ({ series }) => series)].map(([series, own]): [string, Edition[]] => {
    const editions = [...groupBy(own, ({ run_id, date }) => `${date} ${run_id}`).values()]
      .map((some) => ({ run_id: (some[0] as Point).run_id, date: (some[0] as Point).date, points: some }))
      // Of runs in no known order, the fullest counts as the newest.
      .sort((a, b) => older(a, b) || a.points.length - b.points.length || byText(a.run_id, b.run_id));
    for (const [at, edition] of editions.entries()) {
      const before = editions[at - 1];
      if (before && appending.has(edition.run_id) && versionsOf(before) === versionsOf(edition)) {
        edition.points = [...before.points, ...edition.points];
      }
    }
    return [series, editions];
  });
  return new Map(entries);
}

/** Without the series and runs that none of these points names. */
export function narrowed({ series, runs }: Pick<Curves, 'series' | 'runs'>, points: Point[]): Curves {
  const [keys, ids] = [new Set(points.map((point) => point.series)), new Set(points.map(({ run_id }) => run_id))];
  return { series: series.filter(({ key }) => keys.has(key)), points, runs: runs.filter(({ id }) => ids.has(id)) };
}

export function only(curves: Curves, series: readonly Pick<Series, 'key'>[]): Curves {
  const keys = new Set(series.map(({ key }) => key));
  return narrowed(
    curves,
    curves.points.filter((point) => keys.has(point.series)),
  );
}

/** Each series' newest edition. */
export function newestOf(curves: Curves): Curves {
  return narrowed(
    curves,
    [...editionsOf(curves).values()].flatMap((editions) => editions.at(-1)?.points ?? []),
  );
}

/** What is in several is there once. */
export function joined(all: readonly Curves[]): Curves {
  const once = <T>(items: T[], keyOf: (item: T) => string): T[] => [
    ...new Map(items.map((item) => [keyOf(item), item])).values(),
  ];
  return {
    series: once(
      all.flatMap(({ series }) => series),
      ({ key }) => key,
    ),
    points: once(
      all.flatMap(({ points }) => points),
      ({ id }) => id,
    ),
    runs: once(
      all.flatMap(({ runs }) => runs),
      ({ id }) => id,
    ),
  };
}

/** Whose data it is, for under a chart and in its exports. */
export const creditsOf = ({ runs }: Pick<Curves, 'runs'>): string[] => [...new Set(runs.flatMap((run) => run.credits))];
