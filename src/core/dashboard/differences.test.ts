import { expect, test } from 'vitest';
import { aPoint, aSeries, NAMES } from '../../../test/support/trends.ts';
import { differencesAmong } from './differences.ts';

const OWN = { key: 'own', origin: 'own', machine: 'studio' } as const;
const beside = (fields: Parameters<typeof aSeries>[0]) =>
  differencesAmong([aSeries({ ...OWN, ...fields }), aSeries()], NAMES);

test('series that differ only in hardware and engine are like for like', () => {
  expect(differencesAmong([aSeries(), aSeries({ hardware: 'b200', framework: 'trt' })], NAMES)).toEqual([]);
  expect(differencesAmong([aSeries({ model: 'shape:smollm2-135m', per: 'machine' })], NAMES)).toEqual([]);
  expect(differencesAmong([], NAMES)).toEqual([]);
});

test('each difference is one sentence that says whose each value is', () => {
  const fields = { model: 'shape:x', precision: 'q8_0', workload: '128-32', isl: 128, osl: 32, method: 'pitwall' };
  expect(beside({ ...fields, per: 'machine' })).toEqual([
    expect.stringMatching(/^Models differ: shape:x \(yours\), DeepSeek R1 0528 \(published\)\./),
    expect.stringMatching(/^Precisions differ: Q8_0 \(yours\), FP8 \(published\)\./),
    expect.stringMatching(/^Lengths differ: 128 in \/ 32 out \(yours\), 8k in \/ 1k out \(published\)\./),
    expect.stringMatching(
      /^Methods differ: Pitwall's \(yours\), InferenceX's \(published\)\..*80–100%.*--method inferencex/,
    ),
    expect.stringMatching(/^The weights on studio are random/),
    expect.stringMatching(/^Figures for studio are of the whole machine/),
  ]);
});

test("a sweep by InferenceX's recipe is told what still differs", () => {
  expect(beside({})).toEqual([expect.stringMatching(/^Yours follow InferenceX's recipe, but/)]);
});

test('a chart of one origin names no sides, and any method is text', () => {
  expect(differencesAmong([aSeries(), aSeries({ precision: 'fp4' })], NAMES)[0]).toMatch(
    /^Precisions differ: FP8, FP4\./,
  );
  expect(differencesAmong([aSeries(), aSeries({ method: 'constructor' })], NAMES)[0]).toContain(
    'constructor (imported)',
  );
});

test('random weights under another name are known by their flag', () => {
  const points = [aPoint({ series: 'own', flags: ['synthetic_weights'] })];
  expect(differencesAmong([aSeries(OWN), aSeries()], NAMES, points).at(-1)).toMatch(/studio are random/);
});
