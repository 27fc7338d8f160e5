// The benchmark of kills reports that nothing was lost, which is worth something only if it would notice.
import { expect, test } from 'vitest';
import { audit } from '../bench/kills/audit.ts';
import type { RunExport } from '../src/core/api.ts';

/** One lane's three points, of one request each. A point is what is stored of its replies, or null when it failed. */
function damageOf(points: (string[] | null)[], served: string[], killedLane: number | null = null) {
  const results = points.map((texts, at) => ({
    id: at,
    lane: 0,
    concurrency: at + 1,
    status: texts ? 'ok' : 'failed',
  }));
  const requests = points.flatMap((texts, at) => texts?.map((output) => ({ result_id: at, output })) ?? []);
  const truth = { osl: 1, concurrency: [1, 2, 3], requests: 1, served: [served], killedLane };
  const { kept, failed, lost, doubled } = audit({ results, requests } as unknown as RunExport, truth);
  return [kept, failed, lost, doubled];
}

test('the audit tells kept, failed, lost and doubled apart', () => {
  const served = ['a', 'b', 'c'];
  expect(damageOf([['a'], ['b'], ['c']], served)).toEqual([3, 0, 0, 0]);
  expect(damageOf([['a'], ['b'], null], served)).toEqual([2, 0, 1, 0]);
  expect(damageOf([['a'], ['b']], served, 0)).toEqual([2, 0, 1, 0]);
  expect(damageOf([['a'], [], ['c']], served)).toEqual([2, 0, 1, 0]);
  expect(damageOf([['a'], ['b'], null], served, 0)).toEqual([2, 1, 0, 0]);
  expect(damageOf([['a'], null, null], served, 0)).toEqual([1, 1, 1, 0]);
  expect(damageOf([['a'], ['b', 'b'], ['c']], served)).toEqual([3, 0, 0, 1]);
  expect(damageOf([['a'], ['b'], ['c']], [...served, 'd'])).toEqual([3, 0, 0, 1]);
});
