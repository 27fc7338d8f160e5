import { expect, it } from 'vitest';
import { MACHINE } from '../../../test/support/jobs.ts';
import { type Lane, parseSpec } from '../../core/spec.ts';
import { LastFits } from './last-fits.ts';

it('gives a fit back only for the same model, room and memory', () => {
  const lane: Lane = { machine: MACHINE.name, engine: 'builtin', model: 'shape:smollm2-135m' };
  const race = (fields = {}) => parseSpec({ kind: 'race', lanes: [lane], ...fields });
  const fit = { label: 'good', peak_bytes: 1, usable_bytes: 2, context: 512, streams: 1 } as const;
  const fits = new LastFits();
  fits.keep(race(), lane, MACHINE, fit);

  expect(fits.of(race({ repeat: 9, lanes: [{ ...lane, model: 'other' }, lane] }), [MACHINE])).toEqual([null, fit]);
  expect(fits.of(race({ context: 100_000 }), [MACHINE])).toEqual([null]);
  expect(fits.of(race(), [{ ...MACHINE, memory_bytes: 2 ** 20 }])).toEqual([null]);
  expect(fits.of(race(), [{ ...MACHINE, id: 'another' }])).toEqual([null]);
});
