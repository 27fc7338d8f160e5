// One suite for every engine, on the real programs.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connect } from '../src/engines/connect.ts';
import type { Engine, GenerateRequest, OpenOptions, Session } from '../src/engines/engine.ts';
import { ensureShape } from '../src/engines/shapes/write.ts';
import { recordOf } from '../src/measure/record.ts';
import { attempt } from '../src/measure/timing/attempt.ts';
import { Composer } from '../src/measure/workload/compose.ts';
import { codesOf } from './support/flags.ts';
import { MACHINE } from './support/jobs.ts';
import { findPart, type Part } from './support/parts.ts';
import { pitwall } from './support/pitwall.ts';
import { type RealEngine, startLlamaServer, startRealOllama } from './support/real-engines.ts';
import { tempFolder } from './support/temp.ts';

const SHAPE = 'shape:smollm2-135m';
const home = tempFolder();
process.env.PITWALL_HOME = home;

interface Subject {
  part: Part;
  kind: string;
  framework: string;
  /** llama-server has loaded its model before any client arrives. */
  timesLoading: boolean;
  start(program: string, gguf: string): Promise<RealEngine>;
}

const SUBJECTS: Subject[] = [
  {
    part: 'builtin',
    kind: 'builtin',
    framework: 'llama.cpp',
    timesLoading: true,
    start: async () => ({ url: 'builtin', model: SHAPE, stop: async () => {} }),
  },
  {
    part: 'ollama',
    kind: 'ollama',
    framework: 'ollama',
    timesLoading: true,
    start: (program, gguf) => startRealOllama(program, gguf, tempFolder()),
  },
  { part: 'llama-server', kind: 'openai', framework: 'llama.cpp', timesLoading: false, start: startLlamaServer },
];

for (const subject of SUBJECTS) {
  const program = findPart(subject.part);

  describe.skipIf(!program)(subject.part, () => {
    const { signal } = new AbortController();
    const options: OpenOptions = { context: 1024, streams: 2, cold: true, machine: MACHINE, signal, onStatus() {} };
    let real: RealEngine;
    let engine: Engine;

    beforeAll(async () => {
      real = await subject.start(program as string, await ensureShape(SHAPE));
      engine = await connect({ address: real.url, apiKey: null, timeoutMs: 60_000 }, signal);
    });
    afterAll(() => real?.stop());

    it('describes itself and its model', async () => {
      const info = await engine.describe(signal);
      expect(info).toMatchObject({ kind: subject.kind, framework: subject.framework, version: expect.any(String) });
      expect(info.models.find(({ name }) => name.startsWith(real.model))).toMatchObject({
        quantization: 'Q8_0',
        generates_text: true,
        synthetic: true,
      });
    });

    it('refuses an unknown model', async () => {
      await expect(engine.open('no-such-model', options)).rejects.toMatchObject({ code: 'unknown_model' });
    });

    describe('with a model open', () => {
      let session: Session;
      beforeAll(async () => {
        session = await engine.open(real.model, options);
      });
      afterAll(() => session?.close());

      async function send(fields: Partial<GenerateRequest>, onChunk?: (cancel: () => void) => void) {
        const controller = new AbortController();
        const request = {
          prompt: new Composer().prompt(12),
          api: 'chat',
          maxTokens: 8,
          forceLength: true,
          temperature: 0.7,
          seed: null,
        } as const;
        const seen = await attempt((listener, stop) => session.generate({ ...request, ...fields }, listener, stop), {
          maxTokens: fields.maxTokens ?? request.maxTokens,
          timeoutMs: 60_000,
          signal: controller.signal,
          onChunk: () => onChunk?.(() => controller.abort()),
        });
        return recordOf(seen, { index: 0, repeat: 0, origin: 0 }, { inputTokens: null, maxTokens: request.maxTokens });
      }

      it('says what is running', () => {
        expect(session.facts).toMatchObject({ quantization: 'Q8_0', synthetic: true, context: 1024, flags: [] });
        expect(session.facts.digest).toMatch(/[0-9a-f]{64}$/);
        expect((session.facts.loadMs ?? 0) > 0).toBe(subject.timesLoading);
      });

      it.each(['chat', 'completions'] as const)('streams %s, with its own counts and times', async (api) => {
        const prompt = new Composer().prompt(12);
        const record = await send({ api, prompt });
        expect(record).toMatchObject({
          status: 'ok',
          output_tokens: 8,
          finish_reason: 'length',
          tokens_estimated: false,
        });
        expect(record.itl_ms).toHaveLength(7);
        expect(record.input_tokens).toBe(await session.countTokens(prompt, api, signal));
        expect(record.input_tokens).toBeGreaterThanOrEqual(12);
        expect(record.engine_prompt_ms).toBeGreaterThan(0);
        expect(record.engine_generation_ms).toBeGreaterThan(0);
      });

      it('repeats itself under a seed', async () => {
        const prompt = 'tell me a story';
        const outputs: string[] = [];
        for (const seed of [1, 1, 2]) {
          await session.forget?.(signal);
          outputs.push((await send({ prompt, seed, temperature: 1.5 })).output);
        }
        expect(outputs[1]).toBe(outputs[0]);
        expect(outputs[2]).not.toBe(outputs[0]);
      });

      it('serves two streams at once', async () => {
        const order: number[] = [];
        await Promise.all([0, 1].map((stream) => send({ maxTokens: 16 }, () => order.push(stream))));
        expect(order).toHaveLength(32);
        expect(order.indexOf(1)).toBeLessThan(order.lastIndexOf(0));
        expect(order.indexOf(0)).toBeLessThan(order.lastIndexOf(1));
      });

      it('stops on cancel, and serves the next request', async () => {
        const cancelled = await Promise.all([0, 1].map(() => send({ maxTokens: 900 }, (cancel) => cancel())));
        expect(cancelled.map((record) => record.status)).toEqual(['cancelled', 'cancelled']);
        expect((await send({})).status).toBe('ok');
      });

      it('fails a prompt that does not fit, and does not cut it', async () => {
        expect(await send({ prompt: new Composer().prompt(1500) })).toMatchObject({
          status: 'failed',
          error: expect.stringMatching(/context/i),
        });
      });
    });

    const run = (...args: string[]) => pitwall([...args, '--model', real.model, '--url', real.url, '--json'], { home });

    it('races from the command line', async () => {
      const { status, json } = await run('race', '--max-tokens', '8', '--repeat', '2', '--prompt', 'Say a few words');
      expect(status).toBe(0);
      expect(json.results).toMatchObject([
        {
          status: 'ok',
          framework: subject.framework,
          precision: 'q8_0',
          machine_id: json.run.machine.id,
          metrics: { completed: 2, total_output_tokens: 16, median_intvty: expect.any(Number) },
        },
      ]);
      expect(codesOf(json.results[0])).toContain('synthetic_weights');
    });

    it('sweeps from the command line, at the lengths asked for', async () => {
      const { status, json } = await run(
        'sweep',
        '--isl',
        '48',
        '--osl',
        '8',
        '--concurrency',
        '1,2',
        '--requests',
        '2',
        '--warmup',
        '0',
      );
      expect(status).toBe(0);
      const metrics = { completed: 2, failed: 0, total_input_tokens: 96, total_output_tokens: 16 };
      expect(json.results).toMatchObject([1, 2].map((concurrency) => ({ concurrency, metrics })));
      expect(json.results.flatMap(codesOf)).not.toContain('queued');
    });
  });
}
