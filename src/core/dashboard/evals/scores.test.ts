import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aResult, resolved } from '../../../../test/support/records.ts';
import type { RawResult } from '../../result.ts';
import { evalOf } from './collect.ts';
import { kindsOf, pooled, standingsOf } from './scores.ts';

const anEval = (score: number, fields: Partial<RawResult> = {}) =>
  evalOf(resolved(aResult({ kind: 'eval', metrics: { score, score_se: 0.01 }, setup: { task: 'gsm8k' }, ...fields })));

test('repeats never shrink the error, and one without an error leaves it unknown', () => {
  fc.assert(
    fc.property(fc.array(fc.double({ min: 0.9, max: 0.95, noNaN: true }), { minLength: 1 }), (values) => {
      const scores = values.map((value) => ({ value, se: 0.01 }));
      expect(pooled(scores)?.se).toBeCloseTo(0.01, 12);
      expect(pooled([...scores, { value: 1, se: null }])?.se).toBeNull();
    }),
  );
  expect(pooled([])).toBeNull();
});

test('the mean of an eval that broke and one that did not has no error bar', () => {
  expect(
    pooled([
      { value: 0, se: 0 },
      { value: 0.9, se: 0.01 },
    ]),
  ).toEqual({ value: 0.45, se: null });
});

test('a series has the mean of its newest run, and a configuration its own newest', () => {
  const evals = [
    anEval(0.1, { date: null, run_id: '9' }),
    anEval(0.5, { run_id: '1', concurrency: 64 }),
    anEval(0.88, { run_id: '2' }),
    anEval(0.9, { run_id: '2', concurrency: 8 }),
  ];
  expect(standingsOf(evals, [], 'score', 'series')).toMatchObject([
    { score: { value: expect.closeTo(0.89), se: 0.01 } },
  ]);
  expect(standingsOf(evals, [], 'score', 'configuration').map(({ score }) => score?.value)).toEqual([0.88, 0.5, 0.9]);
});

test('a failure is counted and is no score, but a measured 0 is one', () => {
  const failed = anEval(0, { status: 'failed', date: '2026-02-01' });
  expect(standingsOf([anEval(0.9), failed], [], 'score', 'series')).toMatchObject([
    { score: { value: 0.9 }, failed: 1 },
  ]);
  expect(standingsOf([failed], [], 'score', 'series')).toMatchObject([{ score: null, failed: 1 }]);
  expect(standingsOf([anEval(0)], [], 'score', 'series')).toMatchObject([{ score: { value: 0 }, failed: 0 }]);
  expect(standingsOf([anEval(0.9)], [], 'constructor', 'series')).toMatchObject([{ score: null }]);
});

test('questions that were put in another way are another series', () => {
  const evals = [0, 5].map((n_shot) => anEval(0.5, { setup: { task: 'gsm8k', n_shot } }));
  expect(standingsOf(evals, [], 'score', 'series').map(({ evals: [{ variant }] }) => variant)).toEqual([
    '0-shot',
    '5-shot',
  ]);
});

test("only accuracies are kinds of score, and the source's own comes first", () => {
  const metrics = { score: 0.7, acc: 0.6, acc_se: 0.02, acc_norm: 0.7, bits_per_byte: 0.8, f1: 55, n_eff: 1 };
  const one = anEval(0.7, { metrics, details: { score_name: 'acc_norm' } });
  expect(one.scores).toEqual({ acc: { value: 0.6, se: 0.02 }, acc_norm: { value: 0.7, se: null } });
  expect(kindsOf([one])).toEqual(['acc_norm', 'acc']);
});
