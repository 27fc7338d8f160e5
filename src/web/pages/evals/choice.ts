// What a link asks of the evals, brought to the nearest that there is.
import type { EvalSet } from '../../../core/dashboard/evals/schema.ts';
import { type Grouping, kindsOf, type Shown } from '../../../core/dashboard/evals/scores.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { groupBy } from '../../../core/lists.ts';
import { isCalled } from '../../dashboard/choice.ts';
import { dayOf, listOf, oneOf, type View } from '../../dashboard/view.ts';

/** The link's model comes before its task. `missed` is what it asked for in vain, in words. */
export function setOf<Set extends Omit<EvalSet, 'evals'>>(
  sets: readonly Set[],
  { model, task }: View,
  names: Names,
): { set: Set | undefined; missed: string[] } {
  const exact = sets.filter((set) => set.model === model?.toLowerCase());
  const ofModel = exact.length > 0 ? exact : sets.filter((set) => model && isCalled(set.model, model, names));
  const among = ofModel.length > 0 ? ofModel : sets;
  const ofTask = among.find((set) => set.task === task?.toLowerCase());
  const missed = [
    ...(model && ofModel.length === 0 ? [`evals of ${model}`] : []),
    ...(task && !ofTask ? [`task ${task}`] : []),
  ];
  return { set: ofTask ?? among[0], missed };
}

export const FILTERS = ['prec', 'gpus', 'engines'] as const;

export type Filter = (typeof FILTERS)[number];

const KEYS: Record<Filter, (one: Shown) => string> = {
  prec: ({ precision }) => precision,
  gpus: ({ hardware }) => hardware ?? 'unknown',
  engines: ({ framework }) => framework ?? 'unknown',
};

export const CHARTS = ['dots', 'bars', 'time'] as const;

export interface Choice {
  /** Where none is chosen, all are shown. */
  filters: Record<Filter, { options: string[]; chosen: string[] }>;
  kinds: string[];
  kind: string;
  /** Newest first. */
  days: string[];
  date: string | undefined;
  grouping: Grouping;
  chart: (typeof CHARTS)[number];
  /** How many standard errors a bar reaches on each side. */
  reach: number;
  evals: Shown[];
  /** How many the date left out for having none. */
  undated: number;
}

/** The page opens on few rows: those of an overlay's precisions, or else of the one with most evals. */
function usualOf(groups: [string, Shown[]][]): string[] {
  const laid = groups.filter(([, some]) => some.some(({ is_overlay }) => is_overlay));
  const fullest = groups.toSorted(([a, some], [b, others]) => others.length - some.length || a.localeCompare(b));
  return (laid.length > 0 ? laid : fullest.slice(0, 1)).map(([key]) => key);
}

export function choiceOf(all: readonly Shown[], view: View): Choice {
  let evals = [...all];
  // Each filter offers what the ones before it left, so that no link can choose nothing.
  const filters = FILTERS.map((filter) => {
    const groups = [...groupBy(evals, KEYS[filter])];
    const options = groups.map(([key]) => key).sort();
    const asked = listOf(view[filter]?.toLowerCase()).filter((key) => options.includes(key));
    const chosen = filter === 'prec' && asked.length === 0 ? usualOf(groups) : asked;
    if (chosen.length > 0) evals = evals.filter((one) => chosen.includes(KEYS[filter](one)));
    return [filter, { options, chosen }];
  });
  const days = [...new Set(evals.flatMap(({ date, is_overlay }) => (is_overlay ? [] : (date ?? []))))].sort().reverse();
  const asked = dayOf(view.date);
  const date = asked && (days.find((day) => day <= asked) ?? days.at(-1));
  const kinds = kindsOf(evals);
  return {
    ...{ filters: Object.fromEntries(filters), kinds, days, date },
    kind: oneOf(view.score, kinds) ?? kinds[0] ?? 'score',
    grouping: oneOf(view.by, ['configuration']) ?? 'series',
    chart: oneOf(view.chart, CHARTS) ?? 'dots',
    reach: view.error === '95' ? 1.96 : 1,
    // An overlay is there to be compared with any day.
    evals: evals.filter((one) => !date || one.is_overlay || (one.date !== null && one.date <= date)),
    undated: date ? evals.filter((one) => one.date === null && !one.is_overlay).length : 0,
  };
}
