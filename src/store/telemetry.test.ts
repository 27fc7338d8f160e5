import { expect, it } from 'vitest';
import { importer } from '../../test/support/importing.ts';
import { aSample, aSpan } from '../../test/support/samples.ts';
import { aSweep, storeRun } from '../../test/support/stored-runs.ts';
import { deleteRun, findRun } from './runs.ts';
import { addTelemetry, MOST_SAMPLES, replaceTelemetry, telemetryOf } from './telemetry.ts';

async function withRun() {
  const { home, store } = await importer();
  return { store, id: await storeRun(home, aSweep()) };
}

it('keeps a growing span once, reads a stretch, and goes with its run', async () => {
  const { store, id } = await withRun();
  await addTelemetry(store, id, { spans: [aSpan(0, 1), aSpan(0, 2)], samples: [aSample(1), aSample(2)] });
  await addTelemetry(store, id, { spans: [aSpan(0, 3), aSpan(5, 6)], samples: [aSample(3), aSample(6)] });
  expect(await telemetryOf(store, id, 2, 4)).toEqual({ spans: [aSpan(0, 3)], samples: [aSample(2), aSample(3)] });
  await deleteRun(store, await findRun(store, id));
  expect(await store.selectFrom('telemetry').selectAll().execute()).toEqual([]);
});

it("keeps the latest state of an agent's span, in whatever order its states arrive", async () => {
  const { store, id } = await withRun();
  const orders = ['012', '021', '102', '120', '201', '210'];
  const statesOf = (lane: number) =>
    [aSpan(0, 1), aSpan(0, 2), aSpan(0, 2)].map((span, n) => ({ ...span, lane, result_id: n === 2 ? 'done' : null }));
  for (const [lane, order] of orders.entries()) {
    for (const n of order) await replaceTelemetry(store, id, { spans: statesOf(lane).slice(+n, +n + 1), samples: [] });
  }
  expect((await telemetryOf(store, id)).spans).toEqual(orders.map((_, lane) => statesOf(lane)[2]));
});

it('thins a long run, and keeps its peak', async () => {
  const { store, id } = await withRun();
  const samples = Array.from({ length: MOST_SAMPLES + 1 }, (_, n) => aSample(1000 * n, { cpu_pct: n === 77 ? 99 : 5 }));
  await addTelemetry(store, id, { spans: [], samples });
  const { samples: kept } = await telemetryOf(store, id);
  expect(kept.length).toBeLessThanOrEqual(MOST_SAMPLES / 2);
  expect(kept.filter(({ cpu_pct }) => cpu_pct === 99)).toHaveLength(1);
});
