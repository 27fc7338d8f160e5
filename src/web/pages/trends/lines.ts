// A trend as the page draws it: priced, labelled, and narrowed to the series that are switched on.
import { isWideGap } from '../../../core/dashboard/along.ts';
import type { Change } from '../../../core/dashboard/changelogs.ts';
import type { CurveRun } from '../../../core/dashboard/curves.ts';
import { type Measure, measured, measureOf, unitOf } from '../../../core/dashboard/measures.ts';
import { type Rate, rateOf } from '../../../core/dashboard/rates.ts';
import { trendMeasures } from '../../../core/dashboard/trend/measures.ts';
import type { Drop, Step, Trend } from '../../../core/dashboard/trend/trend.ts';
import { groupBy } from '../../../core/lists.ts';
import type { Member } from '../../dashboard/cast.ts';
import { withOwnDashes } from '../../dashboard/dashes.ts';
import type { Field } from '../../dashboard/field.ts';
import { listOf } from '../../dashboard/view.ts';

export interface Mark {
  step: Step;
  member: Member;
  /** Absent in a gap, and where a figure, a price or a power is missing. */
  value?: number;
  run?: CurveRun;
  /** Its run's changelog, without the entries that are only about other hardware. */
  changes: Change[];
  /** The change for the worse that ends here. */
  drop?: Drop & { before: Mark };
}

export interface Line {
  member: Member;
  rate: Rate;
  marks: Mark[];
  /** How many of them have a value. */
  drawn: number;
}

export interface Scene {
  trend: Trend;
  measure: Measure;
  unit: string;
  all: Line[];
  shown: Line[];
}

const FEW = 6;
export const ALL = 'all';
export const NONE = 'none';

/** A key is such as `dsr1-fp8-h200-sglang`, and may have a `*` for any part. */
function isAbout({ config_keys }: Change, hardware: string | null): boolean {
  const mayName = (key: string): boolean => key.includes('*') || `-${key.toLowerCase()}-`.includes(`-${hardware}-`);
  return config_keys.length === 0 || config_keys.some(mayName);
}

/** With nothing valid named, the user's own and then those with the most values that are not rough. */
function shownAmong(all: Line[], named: string | undefined): Line[] {
  if (named === ALL || named === NONE) return named === ALL ? all : [];
  const chosen = all.filter(({ member }) => listOf(named).includes(member.series.key));
  if (chosen.length > 0) return chosen;
  const isOwn = ({ member }: Line): number => Number(member.series.origin === 'own');
  const firm = ({ marks }: Line): number => marks.filter((mark) => mark.value !== undefined && !isRough(mark)).length;
  const few = all.toSorted((a, b) => isOwn(b) - isOwn(a) || firm(b) - firm(a) || b.drawn - a.drawn).slice(0, FEW);
  return all.filter((line) => few.includes(line));
}

export function sceneOf(
  trend: Trend,
  cast: Member[],
  { terms, names }: Pick<Field, 'terms' | 'names'>,
  named?: string,
): Scene {
  const measure = measureOf(trend.measure, trendMeasures(trend.kind)) as Measure;
  const [steps, changelog] = [
    groupBy(trend.steps, ({ series }) => series),
    groupBy(trend.changelog, ({ run_id }) => run_id ?? ''),
  ];
  const runs = new Map(trend.runs.map((run) => [run.id, run]));
  const all = cast.map((member): Line => {
    const { series } = member;
    const own = steps.get(series.key) ?? [];
    // One rate for every date, so that the line shows the work and not the price.
    const rate = rateOf(series, own.findLast(({ gap }) => !gap)?.figures ?? {}, terms, names);
    const marks = own.map((step): Mark => {
      const changes = (changelog.get(step.run_id) ?? []).filter((change) => isAbout(change, series.hardware));
      return { step, member, value: measured(measure, step, rate, series), run: runs.get(step.run_id), changes };
    });
    return { member, rate, marks, drawn: marks.filter(({ value }) => value !== undefined).length };
  });
  const marks = new Map(all.flatMap((line) => line.marks.map((mark) => [mark.step.id, mark])));
  for (const drop of trend.drops) {
    const [before, after] = [marks.get(drop.from), marks.get(drop.to)];
    if (before && after) after.drop = { ...drop, before };
  }
  const shown = shownAmong(all, named);
  for (const [at, member] of withOwnDashes(shown.map((line) => line.member)).entries()) {
    const line = shown[at] as Line;
    for (const part of [line, ...line.marks]) part.member = member;
  }
  return {
    trend,
    measure,
    unit: unitOf(
      measure,
      shown.map(({ member }) => member.series),
    ),
    all,
    shown,
  };
}

export const marksOf = (lines: readonly Line[]): Mark[] => lines.flatMap(({ marks }) => marks);

export const isRough = ({ step }: Mark): boolean => isWideGap(step.points.map(({ throughput }) => throughput));

export const isRegression = ({ drop }: Mark): boolean => drop?.verdict === 'regression';
