import { expect, test } from 'vitest';
import { aQuestion } from '../../../../test/support/curves-by-hand.ts';
import { setOf } from './choice.ts';

const { names } = aQuestion();

const sets = [
  { model: 'gptoss120b', task: 'gsm8k' },
  { model: 'dsr1', task: 'gsm8k' },
  { model: 'dsr1', task: 'gpqa' },
];

test.each([
  [{}, 0, []],
  [{ model: 'DeepSeek-R1-0528' }, 1, []],
  [{ model: 'dsr1', task: 'GPQA' }, 2, []],
  [{ model: 'gptoss120b', task: 'gpqa' }, 0, ['task gpqa']],
  [{ model: 'glm5' }, 0, ['evals of glm5']],
])('a link with %o opens set %i, and says what it missed', (view, at, missed) => {
  expect(setOf(sets, view, names)).toEqual({ set: sets[at], missed });
});
