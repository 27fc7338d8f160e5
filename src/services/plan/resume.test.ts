import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import type { Run } from '../../core/run.ts';
import { type PlanSpec, parseSpec, type SweepSpec } from '../../core/spec.ts';
import { describeMachine } from '../../machine/machine.ts';
import { openStore } from '../../store/open.ts';
import { markSwept } from '../../store/plans.ts';
import { deleteRun, endRun, overlappingRuns } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { beginRun } from '../record/record-run.ts';
import { claimRun } from './resume.ts';

const machine = await describeMachine();
const sweep = parseSpec({ kind: 'sweep', lanes: [{ engine: 'builtin', model: 'm' }] }) as SweepSpec;
const spec: PlanSpec = { kind: 'plan', label: null, digest: 'd', lanes: sweep.lanes, sweeps: [sweep] };

let store: Store;
beforeEach(async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  store = await openStore(tempFolder());
});
afterEach(async () => {
  vi.useRealTimers();
  await store.destroy();
});

const now = () => new Date().toISOString();
const pass = (hours: number) => vi.setSystemTime(Date.now() + hours * 3_600_000);

/** Runs the plan to an ending, and gives its run's id. */
async function go(status: Run['status'], { fresh = false, plan = spec, on = machine } = {}) {
  const { run } = await claimRun(store, plan, on, fresh);
  if (status !== 'cancelled') await markSwept(store, run.id);
  await endRun(store, { ...run, status, ended_at: now() });
  return run.id;
}

it('a plan that always fails is retried for 12 hours after it first got through, and then measured anew', async () => {
  const first = await go('cancelled');
  pass(30);
  expect(await go('failed')).toBe(first);
  pass(11);
  expect(await go('failed')).toBe(first);
  pass(2);
  const { run, passedOver } = await claimRun(store, spec, machine, false);
  expect(run.id).not.toBe(first);
  expect(passedOver).toMatchObject({ run: { id: first }, why: expect.stringContaining('12 hours') });
});

it('an interrupted run is resumed for a week', async () => {
  const first = await go('cancelled');
  pass(6 * 24);
  expect(await go('cancelled')).toBe(first);
  pass(2 * 24);
  expect(await go('cancelled')).not.toBe(first);
});

it('a run is not resumed once finished or deleted, with --fresh, under another label or on another machine', async () => {
  const ids = [await go('ok'), await go('cancelled'), await go('cancelled', { fresh: true })];
  ids.push(await go('cancelled', { on: { ...machine, id: 'other' } }));
  await deleteRun(store, { id: ids[2], status: 'cancelled' } as Run);
  ids.push(await go('cancelled'), await go('cancelled', { plan: { ...spec, label: 'after' } }));
  expect(new Set(ids).size).toBe(6);
});

it('only one of two starts gets the plan', async () => {
  await go('cancelled');
  const claims = await Promise.allSettled([1, 2].map(() => claimRun(store, spec, machine, false)));
  expect(claims.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

it('a plan overlaps other runs only while it is going', async () => {
  const id = await go('cancelled');
  pass(1);
  const other = await beginRun(store, sweep, machine);
  expect(await overlappingRuns(store, other, now())).toEqual([]);
  await claimRun(store, spec, machine, false);
  expect(await overlappingRuns(store, other, now())).toMatchObject([{ id }]);
});
