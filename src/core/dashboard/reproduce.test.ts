import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aPoint, aSeries } from '../../../test/support/trends.ts';
import { parseSpec } from '../spec.ts';
import { reproductionOf } from './reproduce.ts';

function said(...args: Parameters<typeof reproductionOf>) {
  const found = reproductionOf(...args);
  return 'flags' in found ? { flags: found.flags.join(' '), notes: found.notes.join(' ') } : found;
}

test("a published point gets InferenceX's recipe in full", () => {
  expect(said(aSeries(), aPoint({ concurrency: 64 }))).toEqual({
    flags: '--method inferencex --isl 8192 --osl 1024 --concurrency 64 --requests 640 --warmup 128 --api completions',
    notes: expect.not.stringMatching(/warm-ups\.|chat template/),
  });
});

test('what departs from the recipe is followed or told', () => {
  expect(said(aSeries({ spec_method: 'mtp' }), aPoint())).toMatchObject({
    flags: expect.stringMatching(/--api chat$/),
  });
  expect(said(aSeries(), aPoint({ date: '2026-01-20' }))).toMatchObject({
    notes: expect.stringContaining('--warmup 0'),
  });
  expect(said(aSeries({ disagg: true }), aPoint())).toMatchObject({ notes: expect.stringContaining('16 or 20') });
  expect(said(aSeries(), aPoint(), { metrics: { completed: 190, failed: 10 }, setup: {} })).toEqual({
    flags: expect.stringContaining('--requests 200 '),
    notes: expect.not.stringContaining('does not count'),
  });
});

test("a whole curve leaves each load's counts to the method", () => {
  const curve = [16, 4, 16, 20_000].map((concurrency) => aPoint({ concurrency }));
  expect(said(aSeries(), aPoint(), undefined, curve)).toMatchObject({
    flags: '--method inferencex --isl 8192 --osl 1024 --concurrency 4,16 --api completions',
  });
});

test("another tool's point gets its lengths and load, and says that no more is alike", () => {
  expect(said(aSeries({ method: 'guidellm' }), aPoint({ concurrency: null, rate: 2.5 }))).toEqual({
    flags: '--isl 8192 --osl 1024 --rate 2.5',
    notes: expect.stringContaining('GuideLLM'),
  });
});

test.each([
  [{ workload: 'agentic' }, {}, /agent sessions/],
  [{ method: 'llama-bench' }, {}, /no server/],
  [{ isl: null }, {}, /lengths/],
  [{}, { concurrency: null }, /load/],
  [{}, { concurrency: 16_385 }, /at most 16,384/],
])('%j at %j cannot be reproduced', (series, point, reason) => {
  expect(said(aSeries(series), aPoint(point))).toEqual({ obstacle: expect.stringMatching(reason) });
});

test('whatever it gives is a valid sweep of those lengths', () => {
  const count = fc.option(fc.oneof(fc.integer({ min: 0, max: 20_000 }), fc.constantFrom(1, 0.5, 1e7)));
  const method = fc.constantFrom('inferencex', 'vllm-bench', 'pitwall');
  fc.assert(
    fc.property(method, count, count, count, count, count, (method, isl, osl, concurrency, rate, completed) => {
      const detail = { metrics: completed === null ? {} : ({ completed } as Record<string, number>), setup: {} };
      const found = reproductionOf(aSeries({ method, isl, osl }), aPoint({ concurrency, rate }), detail);
      if ('obstacle' in found) return;
      const fields = found.flags.flatMap((flag, at) => {
        const [name, value] = [flag.slice(2), found.flags[at + 1] as string];
        const read = ['method', 'api'].includes(name)
          ? value
          : ['concurrency', 'rate'].includes(name)
            ? [+value]
            : +value;
        return at % 2 ? [] : [[name, read]];
      });
      const lanes = [{ engine: 'builtin', model: 'shape:smollm2-135m' }];
      expect(parseSpec({ kind: 'sweep', lanes, ...Object.fromEntries(fields) })).toMatchObject({ isl, osl });
    }),
  );
});
