import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { type Call, deadAddress, startServer } from '../../../test/support/fake-server.ts';
import { PAGE_LIMIT } from './exposition.ts';
import { type EngineWatch, watchEngine } from './watch.ts';

const never = new AbortController().signal;
const watch = (address: string, signal = never) =>
  watchEngine({ address, apiKey: 'sk-1', timeoutMs: 600_000 }, 'm', signal);
const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 30_000, interval: 5 });

/** A vLLM whose figures the test sets. `answer` replaces its page when it is set. */
async function startWatched(signal = never) {
  const state = { queue: 0, running: 0, preemptions: 10, answer: null as ((call: Call) => unknown) | null };
  const page = () =>
    `vllm:num_requests_waiting ${state.queue}\nvllm:num_requests_running ${state.running}\n` +
    `vllm:num_preemptions_total ${state.preemptions}\n`;
  const server = await startServer((call) => (state.answer ? state.answer(call) : call.response.end(page())));
  const watching = (await watch(server.url, signal)) as EngineWatch;
  function samples(more: number) {
    const wanted = (watching.figures().engine_samples ?? 0) + more;
    return until(() => (watching.figures().engine_samples ?? 0) >= wanted);
  }
  return { ...server, state, page, watching, samples };
}

it('covers every repeat, and nothing before or between them', async () => {
  const { state, watching, samples, calls } = await startWatched();
  expect(watching.figures()).toEqual({});
  for (const running of [4, 2]) {
    state.preemptions += 100;
    const value = await watching.during(async () => {
      Object.assign(state, { running, queue: 1 });
      await samples(2);
      Object.assign(state, { running: 0, queue: 0, preemptions: state.preemptions + 3 });
      return running;
    });
    expect(value).toBe(running);
  }
  expect(watching.figures()).toMatchObject({ engine_max_running: 4, engine_queued_share: 1, engine_preemptions: 6 });
  expect(calls[0]).toMatchObject({ method: 'GET', path: '/metrics', headers: { authorization: 'Bearer sk-1' } });
});

it('takes no sample while the work waits for its start, which may never come', async () => {
  const { watching } = await startWatched();
  await watching.during(() => sleep(200), new Promise(() => {}));
  expect(watching.figures()).toEqual({ engine_preemptions: 0 });
});

it('waits for counters that trail the last reply', async () => {
  const { state, page, watching } = await startWatched();
  await watching.during(async () => {
    const late = [{ running: 1 }, {}, { running: 0, preemptions: 11 }, { preemptions: 12 }];
    state.answer = ({ response }) => {
      Object.assign(state, late.shift());
      response.end(page());
    };
  });
  expect(watching.figures()).toEqual({ engine_preemptions: 2 });
});

it('asks for one sample at a time, and hangs up on one that outlasts the work', async () => {
  const { state, watching } = await startWatched();
  const held: Call[] = [];
  await watching.during(async () => {
    state.answer = (call) => held.push(call);
    await until(() => held.length > 0);
    await sleep(300);
    state.answer = null;
  });
  expect(held).toHaveLength(1);
  await until(() => held[0]?.response.destroyed);
  expect(watching.figures()).toEqual({ engine_preemptions: 0 });
});

it.each<[string, (call: Call) => unknown]>([
  ['hangs', () => {}],
  ['fails', (call) => call.json({}, 500)],
  ['becomes a web page', (call) => call.response.end('<html>Sign in</html>')],
])('keeps its samples but gives no counts once the page %s, and does not wait for it again', async (_, answer) => {
  const { state, watching, samples, calls } = await startWatched();
  await watching.during(async () => {
    await samples(1);
    state.answer = answer;
  });
  const asked = calls.length;
  expect(await watching.during(async () => calls.length)).toBe(asked);
  expect(watching.figures()).toMatchObject({ engine_max_queue: 0 });
  expect(watching.figures()).not.toHaveProperty('engine_preemptions');
});

it("passes on the work's failure, and leaves a cancelled point to end its own way", async () => {
  const controller = new AbortController();
  const { watching } = await startWatched(controller.signal);
  await expect(watching.during(() => Promise.reject(new Error('broken')))).rejects.toThrow('broken');
  expect(await watching.during(async () => controller.abort() ?? 'cancelled')).toBe('cancelled');
  expect(watching.figures()).toEqual({});
});

it("finds TensorRT-LLM's page behind the JSON that it has at /metrics", async () => {
  const page = 'trtllm_num_requests_waiting{model_name="m"} 2\ntrtllm_kv_cache_utilization{model_name="m"} 0.5\n';
  const server = await startServer((call) =>
    call.path === '/prometheus/metrics' ? call.response.end(page) : call.json([]),
  );
  const watching = (await watch(server.url)) as EngineWatch;
  await watching.during(() => until(() => watching.figures().engine_samples));
  expect(watching.figures()).toMatchObject({ engine_max_queue: 2, engine_mean_kv_share: 0.5 });
});

it.each<[string, (call: Call) => unknown]>([
  ['has no such page', (call) => call.json({}, 404)],
  ['has it turned off', (call) => call.json({ error: 'Start it with `--metrics`' }, 501)],
  ["publishes only a gateway's figures", (call) => call.response.end('http_requests_total 5\n')],
  ['answers every path with JSON', (call) => call.json({})],
  ['never answers', () => {}],
  ['sends too much', (call) => call.response.write(`vllm:num_requests_waiting 1\n${'#'.repeat(PAGE_LIMIT)}`)],
])('has nothing to watch on a server that %s', async (_, answer) => {
  expect(await watch((await startServer(answer)).url)).toBeNull();
});

it('has nothing to watch on an engine that is down, or built in', async () => {
  expect([await watch(await deadAddress()), await watch('builtin')]).toEqual([null, null]);
});
