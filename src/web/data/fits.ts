// The preflight's word on whether each lane's model fits, for the run that this tab last started. A run does not store it.
import type { Preflight } from '../../core/fleet/preflight.ts';

type Fits = Preflight['lanes'][number]['fit'][];

const KEY = 'pitwall-fits';

export function keepFits(runId: string, fits: Fits): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ [runId]: fits }));
  } catch {
    // Where storage is blocked, the run's cards go without a badge.
  }
}

export function fitsOf(runId: string): Fits {
  try {
    return (JSON.parse(sessionStorage.getItem(KEY) ?? '{}') as Record<string, Fits>)[runId] ?? [];
  } catch {
    return [];
  }
}
