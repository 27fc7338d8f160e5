import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Barrier } from './barrier.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const DEADLINE_MS = 10_000;

/** Each lane takes so long to get ready, and then so long to get set. Gives when each started, and how late. */
async function startsOf(lanes: { ready: number | 'fails'; set?: number; behind?: number[] }[], count = lanes.length) {
  const [began, leftBehind] = [performance.now(), vi.fn()];
  const barrier = new Barrier([...Array(count).keys()], DEADLINE_MS, leftBehind);
  const after = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
  const starts = lanes.map(async ({ ready, set = 10, behind = [] }, lane) => {
    await after(ready === 'fails' ? 500 : ready);
    if (ready === 'fails') return barrier.leave([lane]);
    await barrier.arrive({ step: 'ready', lane, behind });
    await after(set);
    const late = await barrier.arrive({ step: 'set', lane, behind });
    return `${performance.now() - began}${late === null ? '' : `, ${late} late`}`;
  });
  await vi.runAllTimersAsync();
  expect(leftBehind).toHaveBeenCalledOnce();
  return { starts: await Promise.all(starts), late: leftBehind.mock.calls[0]?.[0] };
}

test('all start when the slowest is set', async () => {
  const lanes = [{ ready: 100 }, { ready: 4000 }, { ready: 50, set: 200 }];
  expect(await startsOf(lanes)).toEqual({ starts: ['4200', '4200', '4200'], late: [] });
});

test('the deadline counts from the first that is ready, and one that misses it learns by how much', async () => {
  const lanes = [{ ready: 60_000 }, { ready: 75_000 }];
  expect(await startsOf(lanes)).toEqual({ starts: ['70010', '75010, 5000 late'], late: [1] });
});

test('one that misses the deadline still starts with those that have yet to', async () => {
  const lanes = [
    { ready: 1, set: 1000 },
    { ready: 10_500, set: 600 },
  ];
  expect(await startsOf(lanes)).toEqual({ starts: ['11100', '11100'], late: [] });
});

test('one that stalls after it was ready is soon left behind', async () => {
  const lanes = [{ ready: 100 }, { ready: 100, set: 9000 }];
  expect(await startsOf(lanes)).toEqual({ starts: ['3110', '9100, 5990 late'], late: [1] });
});

test('no one waits for a lane that has failed, or that waits its turn on a machine', async () => {
  expect(await startsOf([{ ready: 100 }, { ready: 'fails' }])).toEqual({ starts: ['510', undefined], late: [] });
  expect(await startsOf([{ ready: 100, behind: [2] }, { ready: 200 }], 3)).toEqual({
    starts: ['210', '210'],
    late: [],
  });
});

test('a lane is never late when no other has started', async () => {
  expect(await startsOf([{ ready: 100, set: 9000 }])).toEqual({ starts: ['9100'], late: [] });
  const slow = { ready: 100, set: 9000 };
  expect(await startsOf([slow, slow])).toEqual({ starts: ['9100', '9100'], late: [] });
});
