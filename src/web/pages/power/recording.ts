// Which recording a link means.
import type { Recording, Recordings } from '../../../core/dashboard/power/schema.ts';
import type { View } from '../../dashboard/view.ts';

/** `run` is a recording's id, or a run's: for its `job`, or else its first. `missed` is what is not here, in words. */
export function recordingOf(
  { recordings, first }: Recordings,
  { run, job }: View,
): { chosen: Recording | undefined; missed: string[] } {
  const exact = recordings.find(({ id }) => id === run);
  if (exact) return { chosen: exact, missed: [] };
  const ofRun = recordings.filter(({ run_id }) => run_id === run);
  if (ofRun.length === 0)
    return { chosen: recordings.find(({ id }) => id === first), missed: run ? [`telemetry of run ${run}`] : [] };
  const ofJob = ofRun.find(({ name }) => name.split('/')[0] === job);
  return { chosen: ofJob ?? ofRun[0], missed: job && !ofJob ? [`job ${job}`] : [] };
}
