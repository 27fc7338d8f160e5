import type { Machine } from '../../src/core/machine.ts';
import type { RawResult, RequestRecord } from '../../src/core/result.ts';
import { parseSpec, type RunSpec, type SweepSpec } from '../../src/core/spec.ts';
import { beginRun } from '../../src/services/record/record-run.ts';
import { openStore } from '../../src/store/open.ts';
import { saveResult } from '../../src/store/results.ts';
import { endRun } from '../../src/store/runs.ts';
import { MACHINE } from './jobs.ts';
import { aResult, stored } from './records.ts';

export type Point = Partial<RawResult> & { records?: RequestRecord[] };

export function aSweep(fields: object = {}) {
  const lanes = [{ engine: 'builtin', model: 'shape:smollm2-135m' }];
  return parseSpec({ kind: 'sweep', lanes, isl: 100, osl: 11, ...fields }) as SweepSpec;
}

/** Stores a run that has ended, with figures of the test's choosing. Point `n` has the id `RUN-n`. */
export async function storeRun(home: string, spec: RunSpec, points: Point[] = [], machines?: Machine[]) {
  const store = await openStore(home);
  const run = await beginRun(store, spec, MACHINE, { machines });
  const kind = spec.kind === 'race' ? 'race' : 'sweep';
  for (const [index, { records = [], ...fields }] of points.entries()) {
    await saveResult(store, aResult({ id: `${run.id}-${index}`, run_id: run.id, kind, ...fields }), stored(records));
  }
  await endRun(store, { ...run, status: 'ok', ended_at: new Date().toISOString() });
  await store.destroy();
  return run.id;
}
