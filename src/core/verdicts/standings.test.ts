import { expect, it } from 'vitest';
import { aResult, resolved } from '../../../test/support/records.ts';
import type { RawResult } from '../result.ts';
import { sweepVerdict } from './peaks.ts';
import { rankRace } from './standings.ts';

function lane(
  index: number,
  [load_ms, ttft, tpot]: [number, number, number],
  fields: Partial<RawResult> = {},
  count = 3,
) {
  const spread = count > 1 ? 0.01 : 0;
  const latency = { mean_ttft_ms: ttft, std_ttft_ms: spread * ttft, mean_tpot_ms: tpot, std_tpot_ms: spread * tpot };
  const metrics = { completed: count, tpot_count: count, load_ms, ...latency, ...fields.metrics };
  return resolved(aResult({ lane: index, ...fields, metrics }));
}

const NAMES = ['A', 'B', 'C'];

it("says in the verdict when two machines' quantisations differ", () => {
  const flags = [{ code: 'different_quantisation', message: '' }];
  const verdict = (precision_raw: string) =>
    rankRace(
      [lane(0, [1, 100, 10], { flags, precision_raw }), lane(1, [1, 200, 20], { flags, precision_raw: 'F16' })],
      NAMES,
    )[0]?.verdict[1];
  expect(verdict('Q4_0')).toMatch(/as fast as B \(95% interval\), but A ran Q4_0 against F16.$/);
  expect(verdict('fp16')).not.toContain('but');
});

it('ranks loading, prompt processing and generation apart, and a failed lane last', () => {
  const [heat] = rankRace(
    [lane(2, [1, 1, 1], { status: 'failed' }), lane(0, [500, 100, 20]), lane(1, [900, 300, 10])],
    NAMES,
  );
  expect(
    heat?.standings.map(({ name, load, prompt, generation }) => [name, load.rank, prompt.rank, generation.rank]),
  ).toEqual([
    ['B', 2, 2, 1],
    ['A', 1, 1, 2],
    ['C', null, null, null],
  ]);
  expect(heat?.verdict).toEqual([
    'Prompt processing: A is 3.00 ± 0.09 times as quick to its first token as B (95% interval).',
    'Generation: B is 2.00 ± 0.06 times as fast as A (95% interval).',
  ]);
});

it('says when the loser was disturbed', () => {
  const flags = [{ code: 'throttled', message: '' }];
  const verdictOf = (...results: ReturnType<typeof lane>[]) => rankRace(results, NAMES)[0]?.verdict[1];
  expect(verdictOf(lane(0, [1, 100, 10]), lane(1, [1, 100, 20], { flags }))).toMatch(/, but B was throttled\.$/);
  expect(verdictOf(lane(0, [1, 100, 10], { flags }), lane(1, [1, 100, 20]))).not.toContain('throttled');
});

it('names no winner within the noise', () => {
  expect(rankRace([lane(0, [1, 100, 10]), lane(1, [1, 100, 10.1])], NAMES)[0]?.verdict[1]).toMatch(/too close to call/);
});

it('blames noise, and not closeness, for a wide interval', () => {
  const results = [lane(0, [1, 100, 10]), lane(1, [1, 100, 30], { metrics: { std_tpot_ms: 12 } })];
  expect(rankRace(results, NAMES)[0]?.verdict[1]).toMatch(/too noisy to call/);
});

it('compares prompt speeds on one clock', () => {
  const timed = lane(0, [1, 100, 10], {
    metrics: { mean_input_tokens: 50, median_ttft_ms: 100, prefill_tok_s: 900, engine_prefill_tok_s: 900 },
  });
  const speeds = (...results: (typeof timed)[]) =>
    rankRace(results, NAMES)[0]?.standings.map(({ promptSpeed }) => promptSpeed);
  expect(speeds(timed)).toEqual([900]);
  expect(speeds(timed, lane(1, [1, 100, 20], { metrics: { prefill_tok_s: 480 } }))).toEqual([500, 480]);
});

it('admits that one try has no uncertainty to give', () => {
  const results = [lane(0, [1, 100, 10], {}, 1), lane(1, [1, 100, 20], {}, 1)];
  expect(rankRace(results, NAMES)[0]?.verdict[1]).toMatch(/2.00 times.*uncertainty is unknown/);
});

it('ranks each prompt length by itself', () => {
  const results = [lane(0, [1, 9, 30], { isl: 8192 }), lane(1, [1, 9, 20], { isl: 8192 })];
  const heats = rankRace([...results, lane(0, [1, 9, 10], { isl: 128 }), lane(1, [1, 9, 15], { isl: 128 })], NAMES);
  expect(heats.map(({ isl, standings }) => `${isl} ${standings[0]?.name}`)).toEqual(['128 A', '8192 B']);
});

it("states a lone lane's speed with its interval", () => {
  expect(rankRace([lane(0, [1, 200, 10])], NAMES)[0]?.verdict).toEqual([
    'A generates 100 ± 4 tok/s and starts in 200 ± 7 ms (95% interval over 3 requests).',
  ]);
});

it("finds a sweep's peak", () => {
  const point = (concurrency: number, output_throughput: number) =>
    lane(0, [1, 100, 20], { concurrency, metrics: { output_throughput, median_ttft_ms: 100, median_intvty: 51 } });
  expect(sweepVerdict([point(1, 50), point(4, 180)], NAMES)[0]).toMatch(/^A reaches 180 .* 4, the highest measured/);
  const queued = { ...point(4, 60), flags: [{ code: 'queued', message: '' }] };
  expect(sweepVerdict([queued], NAMES)[0]).toContain('waits 100 ms in a queue');
  const intervals = { median_intvty: { low: 49.5, high: 52, over: 'repeats', count: 3 } } as const;
  expect(sweepVerdict([point(1, 50), { ...point(4, 180), intervals }, point(8, 170)], NAMES)).toEqual([
    expect.stringMatching(
      /^A peaks at 180 tok\/s at concurrency 4.* 51.0 ± 1.5 tok\/s \(95% intervals across 3 repeats/,
    ),
  ]);
});
