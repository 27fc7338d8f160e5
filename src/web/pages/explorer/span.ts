// Which runs a link's curves come from.
import type { Days } from '../../../core/dashboard/curves.ts';
import { dayOf, type View } from '../../dashboard/view.ts';

export interface RunSpan {
  date?: string;
  run?: string;
  pool?: true;
}

/** The link is taken at its word until the days are known. A date before every result becomes the first that has one. */
export function runSpanOf(view: View, days?: Days['days']): { span: RunSpan; missed: string[] } {
  const pool = view.pool === '1' || undefined;
  const isKnown = days?.some(({ run_id }) => run_id === view.run) ?? true;
  if (view.run && isKnown) return { span: { run: view.run, pool }, missed: [] };
  const asked = dayOf(view.date);
  const first = days ? days.findLast(({ date }) => date !== null)?.date : asked;
  const date = asked && first ? [asked, first].sort()[1] : undefined;
  const missed = [view.run && `run ${view.run}`, view.date && date !== view.date && `results by ${view.date}`];
  return { span: { date, pool }, missed: missed.filter((words): words is string => Boolean(words)) };
}
