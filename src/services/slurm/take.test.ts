import { expect, it } from 'vitest';
import { importer } from '../../../test/support/importing.ts';
import { MACHINE } from '../../../test/support/jobs.ts';
import { aResult } from '../../../test/support/records.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { parcelText } from '../../core/fleet/parcel.ts';
import type { Run } from '../../core/run.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { findRun } from '../../store/runs.ts';
import { takeDelivery, takeRun } from './take.ts';

it("flags a point that ran on another kind of node than its lane's others", async () => {
  const { home, store } = await importer();
  const sweep = aSweep();
  const template = await findRun(store, await storeRun(home, sweep));
  const lanes = [...sweep.lanes, ...sweep.lanes];
  const spec = { kind: 'plan', label: null, digest: 'digest', lanes, sweeps: [sweep, sweep] };
  const run = { ...template, id: 'on-slurm', kind: 'plan', spec } as Run;
  await takeRun(store, run);

  const points = [
    { lane: 0, name: 'n0', cpu: 'broken', status: 'failed' },
    { lane: 0, name: 'n1', cpu: 'old', status: 'ok' },
    { lane: 0, name: 'n2', cpu: 'old', status: 'ok' },
    { lane: 1, name: 'n3', cpu: 'new', status: 'ok' },
    { lane: 0, name: 'n3', cpu: 'new', status: 'ok' },
  ] as const;
  for (const [at, { lane, name, cpu, status }] of points.entries()) {
    const result = aResult({ id: `point-${at}`, run_id: run.id, lane, status, concurrency: at + 1 });
    const rest = { period: { from: 0, to: 1 }, spans: [], samples: [], records: [] };
    await takeDelivery(store, run.id, parcelText({ run, result, node: { ...MACHINE, id: name, name, cpu }, ...rest }));
  }
  const flagged = (await resultsOfRuns(store, [run.id])).filter(({ flags }) => flags.length > 0);
  const message = expect.stringMatching(
    /^It ran on n3 \(.* of new\), and other points of its sweep on n1 \(.* of old\)/,
  );
  expect(flagged).toMatchObject([{ id: 'point-4', flags: [{ code: 'unlike_nodes', message }] }]);
});
