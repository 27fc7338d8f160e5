// Ways in which benchmark tools have measured wrongly. Times are checked on a replayed clock, where the
// answer is exact; what depends on real sockets is checked against a server, without timing it.
import { describe, expect, it } from 'vitest';
import { openAiReader } from '../src/engines/openai/stream.ts';
import { delayOf } from '../src/measure/goodput.ts';
import { metricsOf } from '../src/measure/metrics.ts';
import { scheduleOf } from '../src/measure/schedule.ts';
import { DONE, delta, finish, play, promptOf, sse, startOpenAi, usage, wordsIn } from './support/fake-openai.ts';
import type { Call } from './support/fake-server.ts';
import { codesOf } from './support/flags.ts';
import { sweep } from './support/jobs.ts';
import { sendTimes } from './support/paced.ts';
import { aRecord, flagsFor, measurementOf } from './support/records.ts';
import { every, replay, type Timeline } from './support/replay.ts';

const token = delta({ content: 'a' });
const read = (timeline: Timeline) => replay(openAiReader, timeline);
const ending = (at: number, output: number): Timeline => [[at, finish() + usage(9, output) + DONE]];

describe('1. a chunk with no token', () => {
  it.each([
    ['a role with null content', delta({ role: 'assistant', content: null })],
    ['a role with empty content', delta({ role: 'assistant', content: '' })],
    ['empty reasoning and no tool calls', delta({ reasoning_content: '', tool_calls: [] })],
    ['an empty completion', sse({ choices: [{ text: '' }] })],
    ['no choices', sse({ choices: [] })],
  ])('is not the first token: %s', async (_, empty) => {
    const record = await read([[5, empty], ...every(200, 20, 11, token), ...ending(400, 11)]);
    expect(record).toMatchObject({ ttft_ms: 200, tpot_ms: 20, e2el_ms: 400, itl_ms: Array(10).fill(20) });
  });

  it('is not the last token either', async () => {
    const record = await read([...every(200, 20, 11, token), ...ending(900, 11)]);
    expect(record).toMatchObject({ tpot_ms: 20, e2el_ms: 400 });
  });

  it('ends the reply when it stands for a counted token that has no text', async () => {
    const record = await read([...every(200, 20, 10, token), [400, finish('stop') + usage(9, 11) + DONE]]);
    expect(record).toMatchObject({ tpot_ms: 20, e2el_ms: 400 });
  });
});

describe.each(['reasoning', 'reasoning_content'])('2. reasoning in delta.%s', (field) => {
  const thinking = every(100, 10, 20, delta({ [field]: 'r' }));

  it('starts the clock, and the first answer is timed apart', async () => {
    const record = await read([...thinking, ...every(300, 10, 10, token), ...ending(390, 30)]);
    expect(record).toMatchObject({ ttft_ms: 100, first_answer_ms: 300, tpot_ms: 10 });
    expect(record).toMatchObject({ reasoning: 'r'.repeat(20), output: 'a'.repeat(10) });
  });

  it('with no answer leaves the first answer absent', async () => {
    const record = await read([...thinking, ...ending(290, 20)]);
    const metrics = metricsOf(measurementOf([record], 290), null);
    expect(metrics.median_ttft_ms).toBe(100);
    expect(metrics).not.toHaveProperty('median_first_answer_ms');
  });
});

it('3. keep-alive comments are not events', async () => {
  const record = await read([
    [100, ':\n\n'],
    [200, ': keep-alive\n\n'],
    ...every(300, 10, 3, token),
    ...ending(320, 3),
  ]);
  expect(record).toMatchObject({ status: 'ok', ttft_ms: 300 });
});

it('4. a character survives a read that ends inside it, wherever that is', async () => {
  const bytes = Buffer.from(delta({ content: '€😀' }) + finish() + usage(9, 2) + DONE);
  const engine = await startOpenAi({
    reply: (call, index) =>
      play(call, [
        [0, bytes.subarray(0, index + 1)],
        [15, bytes.subarray(index + 1)],
      ]),
  });
  const { records } = await sweep(engine.url, { requests: bytes.length - 1, concurrency: [16] });
  expect(records.map((record) => `${record.status} ${record.output}`)).toEqual(Array(bytes.length - 1).fill('ok €😀'));
});

it('5. a usage-only chunk gives the counts and no gap', async () => {
  const record = await read([...every(100, 10, 5, token), [140, finish()], [150, usage(9, 5)], [160, DONE]]);
  expect(record).toMatchObject({ status: 'ok', input_tokens: 9, output_tokens: 5, itl_ms: [10, 10, 10, 10] });
});

it('6. a short reply counts as what it was, and is marked', async () => {
  const last = sse({
    choices: [{ text: '', finish_reason: 'stop' }],
    usage: { prompt_tokens: 9, completion_tokens: 21 },
  });
  const records = [await read([...every(100, 20, 21, token), [500, last + DONE]])];
  expect(metricsOf(measurementOf(records, 500), null)).toMatchObject({
    total_output_tokens: 21,
    median_tpot_ms: 20,
    output_throughput: 42,
  });
  const flags = flagsFor({ records });
  expect(flags).toEqual([{ code: 'short_output', message: expect.stringContaining('21 of the 200') }]);
});

describe('7. a prompt that encodes to another length', () => {
  const tokensIn = (text: string) => Math.round(1.04 * wordsIn(text));
  const reply = (call: Call) => play(call, [[0, token + finish() + usage(tokensIn(promptOf(call)), 5) + DONE]]);

  it('is counted as the server counted it, and the drift is shown', async () => {
    const { metrics } = await sweep((await startOpenAi({ reply })).url, { isl: 1000, requests: 3 });
    expect(metrics).toMatchObject({ total_input_tokens: 3120, input_drift_pct: 4 });
  });

  it("is exact with the server's tokenizer", async () => {
    const routes = { '/tokenize': (call: Call) => call.json({ count: tokensIn(promptOf(call)) }) };
    const engine = await startOpenAi({ owner: 'vllm', reply, routes });
    const { records, result } = await sweep(engine.url, { isl: 1000, requests: 20 });
    expect(records.map((record) => record.input_tokens)).toEqual(Array(20).fill(1000));
    expect(result).toMatchObject({ engine: { sizing: 'server' }, metrics: { input_drift_pct: 0 } });
  });
});

it('8. an error inside a 200, or a stream that just stops, is a failure', async () => {
  const engine = await startOpenAi({
    ttftMs: 100,
    reply(call, index) {
      if (index < 2) return play(call, [[0, sse({ error: { message: 'engine died' } }) + DONE]]);
      return index < 4 ? play(call, every(0, 1, 3, token)) : 'default';
    },
  });
  const { result, metrics, records } = await sweep(engine.url, { requests: 10 });
  expect(metrics).toMatchObject({ completed: 6, failed: 4, total_output_tokens: 30, total_input_tokens: 96 });
  expect(records.map((record) => record.error?.match(/engine died|before finishing/)?.[0])).toEqual([
    ...['engine died', 'engine died', 'before finishing', 'before finishing'],
    ...Array(6).fill(undefined),
  ]);
  // A zero or an early token from a failed request would pull the mean under the server's delay.
  expect(metrics.mean_ttft_ms).toBeGreaterThanOrEqual(100);
  expect(result.flags).toEqual([{ code: 'failures', message: expect.stringMatching(/4 of 10.*engine died/) }]);
});

describe("9. an engine's prefix cache", async () => {
  const seen = new Set<string>();
  // It matches on as little as the first four words.
  const engine = await startOpenAi({
    reply(call) {
      const opening = promptOf(call).split(' ', 4).join(' ');
      const cached_tokens = seen.has(opening) ? 48 : 0;
      seen.add(opening);
      const counts = { prompt_tokens: 64, completion_tokens: 5, prompt_tokens_details: { cached_tokens } };
      return play(call, [[0, token + finish() + sse({ choices: [], usage: counts }) + DONE]]);
    },
  });
  const points = { isl: 64, concurrency: [1, 2, 4], requests: 40, warmup: 8, workers: 2, seed: 1 };

  it('is never hit, across warm-ups, points, workers and runs', async () => {
    for (const { results } of [await sweep(engine.url, points), await sweep(engine.url, points)]) {
      expect(results.flatMap(codesOf)).not.toContain('cache_hit');
    }
    expect(seen.size).toBe(2 * 3 * 48);
  });

  it('marks the result when repeats are asked for', async () => {
    const { result } = await sweep(engine.url, { ...points, concurrency: [1], shared_prefix: 48 });
    expect(result.flags).toContainEqual({ code: 'cache_hit', message: expect.stringMatching(/75%.*--shared-prefix/) });
  });
});

it("11. the generator's own backlog is in the latency from the schedule, and is flagged", async () => {
  const schedule = scheduleOf(10, 10, 'constant', '');
  const { sentAt } = await sendTimes({ streams: 1, requests: 10, schedule }, () => 200);
  const records = sentAt.map((start_ms, index) => aRecord({ index, start_ms, scheduled_ms: schedule[index] }));
  expect(records.map((record) => delayOf(record) + 200)).toEqual([200, 300, 400, 500, 600, 700, 800, 900, 1000, 1100]);
  expect(metricsOf(measurementOf(records), null)).toMatchObject({
    p99_e2el_ms: 200,
    median_sched_e2el_ms: 650,
    p99_sched_e2el_ms: 1091,
    achieved_rate: 5,
  });
  expect(flagsFor({ records, rate: 10, concurrency: 1 })).toEqual([
    { code: 'client_saturated', message: expect.stringMatching(/5.00 a second against a target of 10.0/) },
  ]);
});

it('12. every stream is open at the server at once', async () => {
  let release = () => {};
  const allArrived = new Promise<void>((resolve) => {
    release = resolve;
  });
  // Nothing is answered until the last request is in, so a pool inside the client would time out.
  const engine = await startOpenAi({
    async reply(_, index) {
      if (index === 149) release();
      await allArrived;
      return 'default';
    },
  });
  const { metrics } = await sweep(engine.url, { concurrency: [150], requests: 150, timeout_s: 20 });
  expect(metrics).toMatchObject({ completed: 150, failed: 0 });
  expect(engine.load.peak).toBe(150);
});
