import { expect, it } from 'vitest';
import { aRecord } from '../../../test/support/records.ts';
import type { RequestRecord } from '../../core/result.ts';
import { profileOf } from './point-profile.ts';

async function* stream(count: number, fields: (index: number) => Partial<RequestRecord>) {
  for (let index = 0; index < count; index++) yield aRecord({ index, ...fields(index) });
}

const never = new AbortController().signal;
const FAILED = { status: 'failed', error: 'Reset', e2el_ms: null, tpot_ms: null, itl_ms: [10, 20] } satisfies object;

it('thins a long timeline evenly and out of step with its users, and keeps a rare failure', async () => {
  const records = stream(50_000, (index) => (index === 31_337 ? (FAILED as Partial<RequestRecord>) : {}));
  const { timelines, distributions } = await profileOf(records, 1, never);
  const { bars = [], ...counts } = timelines[0] ?? {};
  expect(counts).toEqual({ repeat: 0, requests: 50_000, unsuccessful: 1 });
  expect(bars.length).toBeGreaterThan(350);
  expect(bars.length).toBeLessThanOrEqual(401);
  expect(Math.max(...bars.map(({ index }, at) => index - (bars[at - 1]?.index ?? 0)))).toBeLessThan(300);
  expect(new Set(bars.map(({ index }) => index % 64)).size).toBe(64);
  expect(bars.filter(({ status }) => status === 'failed')).toMatchObject([{ index: 31_337, last_token_ms: 130 }]);
  expect([distributions.ttft?.count, distributions.itl?.count]).toEqual([49_999, 499_990]);
});

it('counts latency from the schedule too, and keeps repeats apart', async () => {
  const records = stream(6, (index) => ({ repeat: index % 2, scheduled_ms: index, start_ms: index + 50 }));
  const { distributions, timelines } = await profileOf(records, 2, never);
  const middles = Object.entries(distributions).map(([name, { edges }]) => [name, Math.round(edges[0] as number)]);
  expect(Object.fromEntries(middles)).toEqual({
    ttft: 100,
    tpot: 10,
    itl: 10,
    e2el: 200,
    sched_ttft: 150,
    sched_e2el: 250,
  });
  expect(timelines.map(({ bars }) => bars.map(({ index }) => index).join(''))).toEqual(['024', '135']);
});

it('lets other work run, and stops when its reader has gone', async () => {
  const reader = new AbortController();
  setTimeout(() => reader.abort());
  const endless = stream(Number.POSITIVE_INFINITY, () => ({}));
  await expect(profileOf(endless, 1, reader.signal)).rejects.toThrow(/abort/);
});
