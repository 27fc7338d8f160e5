import { expect, test } from 'vitest';
import type { Shown } from '../../../core/dashboard/evals/scores.ts';
import { standingsOf } from '../../../core/dashboard/evals/scores.ts';
import { verdictOf } from './words.ts';

function verdict(...values: number[]) {
  const evals = values.map((value) => ({ run_id: '1', scores: { score: { value, se: 0.01 } } }) as unknown as Shown);
  return verdictOf(standingsOf(evals, [], 'score', 'series'), { grouping: 'series', kind: 'score' });
}

test('the headline does not let a mean hide an eval that broke', () => {
  expect(verdict(0.94, 0.96)).toBe('One series scores 95.00%.');
  expect(verdict(0.2, 0.96)).toBe(
    'One series scores 58.00%. One is a mean of evals that disagree, the lowest at 20.00%.',
  );
});
