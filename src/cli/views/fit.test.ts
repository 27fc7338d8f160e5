import { expect, it } from 'vitest';
import { aModel, GIB, reportOn } from '../../../test/support/anatomies.ts';
import { anatomyOfSize } from '../../core/fit/answer.ts';
import { fitLines } from './fit.ts';

const shown = (...asking: Parameters<typeof reportOn>) => fitLines(reportOn(...asking), false);

it('leads with the verdict, and draws what lies past the usable memory', () => {
  const lines = shown(anatomyOfSize(10 * GIB), { memory: '15GiB', usable_share: 1, size_factor: 2 });
  expect(lines[0]).toBe('FAIL  A model of 10.0 GiB does not fit on a GPU of 15.0 GiB');
  expect(lines[2]).toBe(`  ${'█'.repeat(30)}${'▒'.repeat(15)}│${'▒'.repeat(15)} 133% of usable`);
});

it('never rounds a ratio up into the next label', () => {
  const lines = shown(anatomyOfSize(10 * GIB), { memory: '11.999GiB', usable_share: 1, size_factor: 1 });
  expect(lines.join('\n')).toMatch(/^RISK.*Ratio +1\.19,/s);
});

it('says when the longest context is the trained one', () => {
  expect(shown(aModel(), { memory: '80GiB' }).join()).toContain('131,072 tokens, all that it was trained for');
  expect(shown(aModel(), { memory: '16GiB' }).join()).toMatch(/Up to [\d,]+ tokens; good up to [\d,]+/);
});

it('does not say that a model fits on a GPU which holds only part of it', () => {
  expect(shown(aModel({}, GIB), { memory: '24GiB', gpu_layers: 0 })[0]).toMatch(/^GOOD .*, partly on the CPU$/);
});

it('gives several machines a row each', () => {
  const [, first, second] = shown(aModel({}, GIB), { hardware: ['gb10', 'rtx4090'] });
  expect([first, second]).toEqual([expect.stringMatching(/^GOOD +GB10 /), expect.stringMatching(/^FAIL +RTX 4090 /)]);
});

it('names the fastest machine only where its range is clear of the others that fit', () => {
  const report = reportOn(aModel(), { hardware: ['gb10', 'rtx4090'] });
  const fastest = (...rows: [label: string, low?: number, high?: number][]) => {
    const machines = rows.map(([label, low_tok_s, high_tok_s], at) => {
      return { ...report.machines[0], machine: `m${at}`, label, speed: low_tok_s ? { low_tok_s, high_tok_s } : null };
    });
    return fitLines({ ...report, machines } as typeof report, false).find((line) => line.includes('Fastest'));
  };
  expect(fastest(['good', 40, 90], ['risk', 120, 280], ['fail', 300, 400])).toContain('Likely m1. ');
  expect(fastest(['good', 40, 90], ['good', 35, 54], ['good', 5, 9])).toMatch(/Too close to call among m0\D+m1\. /);
  expect(fastest(['good'], ['good', 35, 54], ['good', 5, 9])).toContain('Likely m1, of those with a prediction');
  expect(fastest(['good'], ['good', 35, 54])).toBeUndefined();
});

it("shows a file's control characters instead of obeying them", () => {
  const model = { ...aModel(), name: 'a\x1b[2J', architecture: 'b\x1b[2J', notes: ['c\x1b[2J'] };
  expect(shown(model, { memory: '8GiB' }).join()).not.toContain('\x1b');
});
