import { expect, it } from 'vitest';
import { Strikes } from './strikes.ts';

it('allows each caller ten a minute, and says how long is left', () => {
  let now = 0;
  const strikes = new Strikes(() => now);
  for (let count = 0; count < 10; count++) expect(strikes.strike('a')).toBe(0);
  now = 20_500;
  expect([strikes.strike('a'), strikes.strike('b')]).toEqual([40, 0]);
  now = 60_000;
  expect(strikes.strike('a')).toBe(0);
});

it('forgets the oldest caller when there are too many to remember', () => {
  const strikes = new Strikes(() => 0);
  for (let count = 0; count < 10; count++) strikes.strike('first');
  for (let caller = 1; caller < 10_000; caller++) strikes.strike(String(caller));
  expect(strikes.strike('first')).toBe(60);
  strikes.strike('one too many');
  expect(strikes.strike('first')).toBe(0);
});
