// Searches for the most users, and what a stall of Pitwall's own does to one. These need the machine to themselves.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { startOpenAi } from './support/fake-openai.ts';
import { codesOf } from './support/flags.ts';
import { sweep } from './support/jobs.ts';
import { launch, pitwall, until } from './support/pitwall.ts';

const args = (url: string, more: string) => ['sweep', '--model', 'fake', '--url', url, ...more.split(' ')];
const SMALL = '--isl 16 --osl 4 --concurrency 2 --requests 4';

/** An engine that serves `slots` requests at once. The rest wait their turn or, when `refuses`, get a 429. */
async function startLimited(slots: number, refuses = false) {
  const waiting: (() => void)[] = [];
  let running = 0;
  return startOpenAi({
    ttftMs: 0,
    async reply(call) {
      if (running >= slots && refuses) return call.json({ error: 'Too many requests' }, 429);
      if (running >= slots) await new Promise<void>((resolve) => waiting.push(resolve));
      else running++;
      const admitted = performance.now();
      call.at = (ms) => sleep(admitted + 20 + 20 * ms - performance.now());
      call.response.once('finish', () => (waiting.length > 0 ? waiting.shift()?.() : running--));
      return 'default';
    },
  });
}

describe('--find-max', () => {
  it.each([
    ['queues', false, 'the engine queued requests'],
    ['refuses', true, 'requests failed'],
  ])('stops where the engine %s, though its latency would still do', async (_, refuses, miss) => {
    const engine = await startLimited(3, refuses);
    const more = '--isl 16 --osl 5 --requests 6 --warmup 0 --find-max --slo p99_ttft_ms<=60000 --json';
    const { status, json } = await pitwall(args(engine.url, more));
    expect({ status, ...json }).toMatchObject({
      status: 0,
      results: [1, 2, 3, 4].map((concurrency) => ({ concurrency, metrics: { slo_met: concurrency < 4 ? 1 : 0 } })),
      capacity: [{ concurrency: 3, p99_ttft_ms: expect.any(Number), limit: { concurrency: 4, misses: [miss] } }],
    });
  });

  it('goes on below a point whose warm-ups all time out', async () => {
    const engine = await startOpenAi({ reply: () => sleep(50).then(() => engine.load.open <= 3 && 'default') });
    const fields = { find_max: true, slo: 'p99_ttft_ms<=60000', concurrency: [2, 8], warmup: null, timeout_s: 1 };
    const { results } = await sweep(engine.url, fields);
    expect(results.map(({ concurrency, status }) => `${concurrency} ${status}`)).toEqual(['2 ok', '4 failed', '3 ok']);
  });

  it('says so when not even one user is served well enough', async () => {
    const { stdout } = await pitwall(args((await startOpenAi()).url, `${SMALL} --find-max --slo median_ttft_ms<=1`));
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/at no load that was measured. At 1 user, median TTFT was \d/);
  });
});

describe.runIf(process.platform === 'linux')('a stall of its own', () => {
  async function stalled(more: string) {
    const engine = await startOpenAi({ ttftMs: 50, tpotMs: 10 });
    const run = launch(args(engine.url, `--isl 16 --osl 40 --requests 12 --warmup 0 --json ${more}`));
    await until(() => engine.generations.length >= 5);
    const job = Number.parseInt(readFileSync(`/proc/${run.child.pid}/task/${run.child.pid}/children`, 'utf8'), 10);
    process.kill(job, 'SIGSTOP');
    await sleep(1000);
    process.kill(job, 'SIGCONT');
    return { ...(await run.ended).json, engine, home: run.home };
  }

  it('is owned up to, and blamed on no engine', async () => {
    expect(codesOf((await stalled('--concurrency 4')).results[0])).toEqual(['client_saturated']);
  });

  it('does not end a search, which measures the point again', async () => {
    const { run, engine, home } = await stalled('--concurrency 4,5 --find-max --slo p99_ttft_ms<=60000');
    const { results, requests } = (await pitwall(['runs', 'show', run.id, '--json'], { home })).json;
    expect(results).toMatchObject([4, 5].map((concurrency) => ({ concurrency, metrics: { slo_met: 1 } })));
    expect([requests.length, engine.generations.length >= 36]).toEqual([24, true]);
  });
});
