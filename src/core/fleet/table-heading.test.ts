import { expect, it } from 'vitest';
import { asideOf, headingOf } from './table-heading.ts';

it('calls a machine offline only on the hub that runs the fleet', () => {
  const away = { id: '1', name: 'mac', online: false, excluded: false };
  const problems = [{ code: 'other_hub', severity: 'note', message: 'Use that hub.' } as const];
  const all = [away, { ...away, problems }, { ...away, online: true }, { ...away, excluded: true }];
  expect(all.map(headingOf).map(asideOf)).toEqual([' (offline)', ' (on another hub)', '', ' (excluded)']);
  expect(headingOf(away)).toStrictEqual(away);
});
