// Each series' dated curves, in the order of a trend's axis, and read at its target.

import { DAY_MS } from '../../days.ts';
import { groupBy } from '../../lists.ts';
import { type AtTarget, atTarget, frontierOf } from '../along.ts';
import type { Curves, Point, Series } from '../curves.ts';
import { type Edition, editionsOf } from '../editions.ts';
import { timeOf } from './time.ts';
import { axisOf } from './versions.ts';

/** An edition, or its points of one version. */
export interface Stage extends Edition {
  series: Series;
  date: string;
  time: number;
  version: string | null;
}

export interface ReadStage extends Stage {
  slot: number | null;
  at: AtTarget;
}

const versionsIn = (points: Point[]): string[] => [...new Set(points.flatMap(({ version }) => version ?? []))].sort();

/** Lanes of one run may be two versions of an engine. A published run's images are parts of one curve. */
function split(edition: Edition, isByVersion: boolean): Edition[] {
  if (!isByVersion || versionsIn(edition.points).length < 2) return [edition];
  const parts = [...groupBy(edition.points, ({ version }) => version ?? '')];
  return parts
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([, points]) => ({ ...edition, points }));
}

/** By series, oldest first, of the dated points. */
export function stagesOf(curves: Curves, by: 'date' | 'version'): Stage[][] {
  const runs = new Map(curves.runs.map((run) => [run.id, run]));
  const editions = editionsOf({ runs: curves.runs, points: curves.points.filter(({ date }) => date) });
  return curves.series.flatMap((series) => {
    const isByVersion = by === 'version' || series.origin === 'own' || series.kind === 'race';
    const own = (editions.get(series.key) ?? []).flatMap((edition) => split(edition, isByVersion));
    let latest = Number.NEGATIVE_INFINITY;
    const stages = [...groupBy(own, ({ date }) => date as string)].flatMap(([date, some]) =>
      some.map((edition, at): Stage => {
        const start = timeOf(date, runs.get(edition.run_id));
        latest = Math.max(latest, start + (start % DAY_MS === 0 ? Math.floor((at * DAY_MS) / some.length) : 0));
        return { ...edition, series, date, time: latest, version: versionsIn(edition.points).join(' + ') || null };
      }),
    );
    return stages.length > 0 ? [stages] : [];
  });
}

/** A race has one point, and no frontier to go along. Of several lanes that are alike, the first counts. */
export function readAt({ points }: Pick<Stage, 'points'>, target: number | null, across: string): AtTarget {
  if (target !== null) return atTarget(points, target, across);
  const point = points.reduce((first, one) => (one.id < first.id ? one : first));
  return { status: 'within', figures: point.figures, gpus: point.gpus, between: [point, point] };
}

const USUAL_TARGET = 50;
const ROUND_TARGETS = [5, 10, 15, 20, 25, 30, 40, 50, 60, 75, 100, 150, 200];
const MOST_TRIED = 200;

/** The round one that most curves reach. Where short curves miss all of those, the middle of one of them. */
export function likeliestTarget(stages: readonly Stage[], across: string): number {
  const spans = stages.flatMap(({ points }) => {
    const placed = points.flatMap(({ figures: { [across]: x, tput_total: y } }) => (x && y ? [{ x, y }] : []));
    const frontier = frontierOf(placed, 'higher', 'higher');
    const [low, high] = [frontier[0]?.x, frontier.at(-1)?.x];
    return low && high && low < high ? [{ low, high }] : [];
  });
  const reach = (target: number): number => spans.filter(({ low, high }) => low <= target && target <= high).length;
  const oddness = (target: number): number => Math.abs(Math.log(target / USUAL_TARGET));
  const bestOf = (targets: number[]): number | undefined =>
    targets
      .map((one) => ({ one, count: reach(one) }))
      .sort((a, b) => b.count - a.count || oddness(a.one) - oddness(b.one))[0]?.one;
  const round = bestOf(ROUND_TARGETS) as number;
  const middle = bestOf(spans.slice(-MOST_TRIED).map(({ low, high }) => Number(Math.sqrt(low * high).toPrecision(3))));
  return middle && reach(middle) > 1.25 * reach(round) ? middle : round;
}

/** One stage for each version: its newest that reaches the target, or with none, its newest. */
export function byVersion(lines: ReadStage[][]): { lines: ReadStage[][]; slots: ReturnType<typeof axisOf>['slots'] } {
  const seen = lines
    .flat()
    .filter(({ version }) => version)
    .sort((a, b) => a.time - b.time);
  const { slots, places } = axisOf(
    seen.map(({ series, version }) => ({
      series: series.key,
      framework: series.framework,
      version: version as string,
    })),
  );
  const placed = seen.map((stage, at) => ({ ...stage, slot: places[at] as number }));
  const kept = [...groupBy(placed, ({ series }) => series.key).values()].map((line) =>
    [...groupBy(line, ({ slot }) => `${slot}`).values()]
      .map((same) => same.findLast(({ at }) => at.status === 'within') ?? (same.at(-1) as (typeof same)[number]))
      .sort((a, b) => a.slot - b.slot),
  );
  return { lines: kept, slots };
}
