import type { CurveRun } from '../curves.ts';

/** When a result is placed: at its run's start where that is on its day, and otherwise at the day's. */
export function timeOf(date: string, run: Pick<CurveRun, 'started_at'> | undefined): number {
  const started = run?.started_at?.startsWith(date) ? Date.parse(run.started_at) : Number.NaN;
  return Number.isNaN(started) ? Date.parse(date) : started;
}
