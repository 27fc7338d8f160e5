import type { Phase, PhaseEvent, Progress } from '../core/events.ts';
import { throttled } from '../core/throttle.ts';
import type { Emit } from './job.ts';

export type Report = (phase: Phase, detail: string | null, progress?: Progress) => void;

const PROGRESS_MS = 400;

/** Tells what a lane is doing: a new step at once, and progress within one a few times a second. */
export function reporterFor(emit: Emit, lane: number): Report {
  let latest: PhaseEvent | undefined;
  const relay = throttled(PROGRESS_MS, () => latest && emit(latest));
  return (phase, detail, progress) => {
    const isSameStep = latest?.phase === phase && latest.detail === detail;
    latest = { type: 'phase', lane, phase, detail, progress: progress ?? null };
    if (isSameStep) relay.soon();
    else relay.flush();
  };
}
