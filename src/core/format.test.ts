import { expect, it } from 'vitest';
import { ABSENT, formatPortion, formatShare } from './format.ts';

it('never shows a small share as none', () => {
  expect([0, 0.004, 0.005, 0.736, 1.2].map(formatShare)).toEqual(['0%', 'under 1%', '1%', '74%', '120%']);
});

it('shows a portion as it is, and as all or none only when it is that', () => {
  const shares = [0, 0.0001, 29 / 100, 58 / 100, 9999 / 10_000, 1, undefined];
  expect(shares.map(formatPortion)).toEqual(['0.0%', '0.1%', '29.0%', '58.0%', '99.9%', '100.0%', ABSENT]);
});
