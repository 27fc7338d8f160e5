import { expect, it } from 'vitest';
import { scrubbed } from './log.ts';
import { toDays } from './options/retention.ts';

const HEX = 'ab'.repeat(24);

it.each([
  [`Refused pw_admin_${HEX}_${'c'.repeat(64)}.`, 'Refused [secret].'],
  [`The owner's is ${HEX}.`, "The owner's is [secret]."],
  ['At https://hub/signin?token=x&y=z it failed', 'At https://hub/signin?[secret] it failed'],
  ['postgres://me:hunter2@db/x is away', 'postgres://me:[secret]@db/x is away'],
  [`Is it up? Its pin is ${'c'.repeat(64)}.`, `Is it up? Its pin is ${'c'.repeat(64)}.`],
])('logs %s without a secret', (text, logged) => {
  expect(scrubbed(text)).toBe(logged);
});

it('reads an age only with a unit of a day or more', () => {
  expect(['90d', '2W', ' 1 y'].map(toDays)).toEqual([90, 14, 365]);
  for (const age of ['90', '0d', '-1d', '6m', '12h', '1.5d', '101y', '']) expect(() => toDays(age)).toThrow('90d');
});
