import { expect, test } from 'vitest';
import type { Recording } from '../../../core/dashboard/power/schema.ts';
import { recordingOf } from './recording.ts';

const file = (id: string, run_id: string, name: string): Recording => ({
  ...{ id, run_id, name },
  ...{ origin: 'imported', run_name: null, started_at: null },
});

const recordings = [
  file('a', '7', 'conc4_h200_10/gpu_metrics.csv'),
  file('b', '7', 'conc4_h200_1/gpu_metrics.csv'),
  file('c', '8', 'gpu_metrics.csv'),
];

test.each([
  [{}, 'c', []],
  [{ run: '7' }, 'a', []],
  [{ run: '7', job: 'conc4_h200_1' }, 'b', []],
  [{ run: 'a', job: 'conc4_h200_1' }, 'a', []],
  [{ run: '7', job: 'conc8' }, 'a', ['job conc8']],
  [{ run: '9' }, 'c', ['telemetry of run 9']],
])('a link with %o opens recording %s, and says what it missed', (view, id, missed) => {
  expect(recordingOf({ recordings, first: 'c' }, view)).toMatchObject({ chosen: { id }, missed });
});
