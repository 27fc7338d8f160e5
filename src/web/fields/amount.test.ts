import fc from 'fast-check';
import { expect, it } from 'vitest';
import { amountIn, plainNumber, readAmount } from './amount.ts';

const PRICE = { min: 0.0001, max: 10_000, unit: 'US dollars an hour', example: '2.50' };
const USERS = { min: 1, max: 1e9, unit: 'users', example: '200', isWhole: true };

it.each([
  [' ', {}],
  ['$ 1,250.5', { value: 1250.5 }],
  ['.5', { value: 0.5 }],
  ...['2,5', '0,500', '1e3', '0x10', 'Infinity', '5%', '$'].map((text) => [
    text,
    { problem: 'Enter a number, such as 2.50.' },
  ]),
  ...['0', '-2', '10001'].map((text) => [
    text,
    { problem: 'Enter 0.0001 to 10,000 US dollars an hour, such as 2.50.' },
  ]),
])('reads "%s" as a price', (text, amount) => {
  expect(readAmount(`${text}`, PRICE)).toEqual(amount);
});

it('refuses a part of what is counted whole, typed or in a link', () => {
  expect(readAmount('2.5', USERS).problem).toBe('Enter a whole number, such as 200.');
  expect(['2.5', '', '0', 'NaN', undefined, '12'].flatMap((text) => amountIn(text, USERS) ?? [])).toEqual([12]);
});

it('reads back whatever it shows', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e8 }), (steps) => {
      expect(readAmount(plainNumber(steps / 1e4), PRICE)).toEqual({ value: steps / 1e4 });
    }),
  );
});
