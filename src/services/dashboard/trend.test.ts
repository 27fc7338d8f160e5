import { expect, onTestFinished, test } from 'vitest';
import { aSweep, type Point, storeRun } from '../../../test/support/stored-runs.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import type { Measure } from '../../core/dashboard/measures.ts';
import { trendMeasures } from '../../core/dashboard/trend/measures.ts';
import { parseSpec } from '../../core/spec.ts';
import { openStore } from '../../store/open.ts';
import { readTrend } from './trend.ts';

const RACE = parseSpec({ kind: 'race', lanes: [{ engine: 'builtin', model: 'shape:smollm2-135m' }] });

/** With intervals of ± `margin`, as a fraction. */
function lap(version: string, day: number, speed: number, margin = 0.01, fields: Point = {}): Point {
  const metrics = { median_intvty: speed, median_tpot_ms: 1000 / speed, median_ttft_ms: 200 };
  const around = ([name, value]: [string, number]) => [
    name,
    { low: value * (1 - margin), high: value * (1 + margin), over: 'repeats', count: 5 },
  ];
  return {
    ...{ date: `2026-03-0${day}`, framework_raw: 'ollama', osl: 500 },
    engine: { kind: 'ollama', url: 'http://127.0.0.1:1', model: 'm', version, backend: 'cpu', context: null },
    metrics: { ...metrics, completed: 5, total_input_tokens: 500, total_output_tokens: 2500 },
    intervals: Object.fromEntries(Object.entries(metrics).map(around)),
    ...fields,
  };
}

async function homeWith(runs: Point[][], spec = RACE) {
  const home = tempFolder();
  for (const points of runs) await storeRun(home, spec, points);
  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  const { kind } = spec;
  const read = (by: 'date' | 'version' = 'date', at = 0) =>
    readTrend(store, { kind }, { kind, by, measure: trendMeasures(kind)[at] as Measure, threshold: 5, target: 50 });
  return { home, read };
}

test("races are judged by compare's rules, and drawn with their intervals", async () => {
  const { home, read } = await homeWith([
    [lap('0.9.0', 1, 100)],
    [lap('0.10.0', 2, 80)],
    [lap('0.10.1', 3, 70, 0.3)],
    [lap('0.11.0', 4, 30, 0.01, { flags: [{ code: 'busy_machine', message: '' }], model_digest: 'a' })],
    [lap('0.12.0', 5, 20, 0.01, { model_digest: 'b' })],
  ]);
  const trend = await read('version');
  expect(trend.slots.map(({ label }) => label)).toEqual(['0.9.0', '0.10.0', '0.10.1', '0.11.0', '0.12.0']);
  expect(trend.steps[0]).toMatchObject({ figures: { median_intvty: 100 }, interval: [99, 101] });
  expect(trend.drops).toMatchObject([
    {
      verdict: 'regression',
      change: expect.closeTo(-0.2),
      reason: expect.stringMatching(/^Median TPOT \+25.0% \(95% interval/),
    },
    { verdict: 'inconclusive', reason: expect.stringContaining('may be chance') },
    { verdict: 'inconclusive', reason: expect.stringContaining('busy machine') },
    { verdict: 'inconclusive', reason: expect.stringContaining('other weights') },
  ]);
  expect(JSON.stringify(trend)).not.toContain('127.0.0.1');

  const waits = await read('version', 1);
  expect([waits.steps[0]?.interval, waits.drops]).toEqual([[expect.closeTo(0.198, 6), expect.closeTo(0.202, 6)], []]);

  // What was kept of the history is dropped by a write, from whichever process.
  await storeRun(home, RACE, [lap('0.13.0', 6, 90), lap('0.14.0', 6, 91, 0.01, { lane: 1 })]);
  expect((await read()).steps.slice(5).map(({ version }) => version)).toEqual(['0.13.0', '0.14.0']);
});

test("a sweep's drop counts only if its points' intervals show it", async () => {
  const sweep = (day: number, scale: number, margin: number) =>
    [
      [1, 80, 100],
      [8, 30, 400],
    ].map(([concurrency = 0, speed = 0, throughput = 0]) => {
      const point = lap('1.0', day, speed * scale, margin, { concurrency });
      return { ...point, metrics: { ...point.metrics, total_token_throughput: throughput * scale } };
    });
  const { read } = await homeWith([sweep(1, 1, 0.01), sweep(2, 0.85, 0.01), sweep(3, 0.75, 0.4)], aSweep());
  expect((await read()).drops.map(({ verdict }) => verdict)).toEqual(['regression', 'inconclusive']);
});
