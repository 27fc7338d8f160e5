// Curves as they are drawn: each point placed on the two axes, and the frontier among them.

import { frontierOf } from '../../../core/dashboard/along.ts';
import type { Point, Series } from '../../../core/dashboard/curves.ts';
import { isFromTool, isPublished } from '../../../core/dashboard/differences.ts';
import { lackingFor, type Measure, measured } from '../../../core/dashboard/measures.ts';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import type { Look } from '../../../core/dashboard/palette.ts';
import { type Rate, rateOf, type Terms } from '../../../core/dashboard/rates.ts';
import { plural } from '../../../core/format.ts';
import { groupBy } from '../../../core/lists.ts';

/** One curve: a series, or a series on one date. */
export interface Strand {
  id: string;
  series: Series;
  label: string;
  /** For on the chart, where there is little room. */
  tag: string;
  /** Which part of its series it is, where its date does not say. */
  part?: string;
  look: Look;
  points: readonly Point[];
}

export interface Dot {
  x: number;
  y: number;
  point: Point;
  rate: Rate;
}

export type Lack = 'price' | 'power' | 'x' | 'y';

export interface Trace extends Strand {
  dots: Dot[];
  /** By rising x. */
  frontier: Dot[];
  /** Why, for each point that could not be placed. */
  lacks: Lack[];
}

interface Basis {
  x: Measure;
  y: Measure;
  terms: Terms;
  names: Names;
}

export function traceOf(strand: Strand, { x: across, y: up, terms, names }: Basis): Trace {
  const { series } = strand;
  const [dots, lacks]: [Dot[], Lack[]] = [[], []];
  for (const point of strand.points) {
    const rate = rateOf(series, point.figures, terms, names);
    const [x, y] = [measured(across, point, rate, series), measured(up, point, rate, series)];
    if (x !== undefined && y !== undefined) dots.push({ x, y, point, rate });
    else if (x === undefined) lacks.push('x');
    else lacks.push(lackingFor(up, rate) ?? 'y');
  }
  return { ...strand, dots, frontier: lineOf(dots, across, up), lacks };
}

/** A load is neither good nor bad, so against it only points of the same load can beat each other. */
function lineOf(dots: Dot[], across: Measure, up: Measure): Dot[] {
  const rivals = across.group === 'Load' ? [...groupBy(dots, ({ x }) => `${x}`).values()] : [dots];
  return rivals.flatMap((some) => frontierOf(some, across.better, up.better)).sort((a, b) => a.x - b.x);
}

/** By key: the machine or GPU, and as little more as tells it from the others. Undefined where only a full label does. */
export function tagsOf(all: readonly Series[], names: Names): Map<string, string | undefined> {
  const aspects: ((series: Series) => string | null)[] = [
    ({ precision }): string => labelOf(names, 'precision', precision),
    ({ framework }): string | null => framework && labelOf(names, 'framework', framework),
    ({ spec_method }): string | null => spec_method?.toUpperCase() ?? null,
    ({ disagg }): string | null => (disagg ? 'disaggregated' : null),
    ({ conditions }): string | null => conditions ?? null,
  ];
  const sideOf = (series: Series): string => (isFromTool(series) ? 'tool' : series.origin);
  const placeOf = ({ machine, hardware }: Series): string => machine ?? labelOf(names, 'gpu', hardware);
  return new Map(
    all.map((series) => {
      const words = [placeOf(series)];
      let twins = all.filter((other) => placeOf(other) === words[0] && sideOf(other) === sideOf(series));
      for (const aspect of aspects) {
        const alike = twins.filter((twin) => aspect(twin) === aspect(series));
        if (alike.length < twins.length) words.push(aspect(series) ?? '');
        twins = alike;
      }
      if (series.origin === 'overlay') words.push('(overlay)');
      if (series.origin === 'own' && all.some(({ origin }) => origin !== 'own')) words.push('(yours)');
      if (isFromTool(series) && all.some(isPublished)) words.push('(yours)');
      return [series.key, twins.length > 1 ? undefined : words.filter(Boolean).join(' ')];
    }),
  );
}

/** `2026-05-22 · run 26306422380`, or for pooled points how many runs and over which dates. */
export function provenanceOf(points: readonly Point[]): string {
  const runs = [...new Set(points.map(({ run_id }) => run_id))];
  const dates = [...new Set(points.flatMap(({ date }) => date ?? []))].sort();
  const dated = dates.length > 1 ? `${dates[0]} to ${dates.at(-1)}` : dates[0];
  const when = [dated, points.some(({ date }) => date === null) && 'undated'].filter(Boolean).join(' and ');
  return `${when} · ${runs.length === 1 ? `run ${shortRun(runs[0] as string)}` : plural(runs.length, 'run')}`;
}

/** GitHub's number is whole, and a digest is cut short. */
export const shortRun = (id: string): string => (/^\d+$/.test(id) ? id : id.slice(0, 12));
