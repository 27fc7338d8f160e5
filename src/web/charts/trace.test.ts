import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Sample } from '../../core/telemetry/samples.ts';
import { pathsOf, runsOf, spanOf } from './trace.ts';

const unread = { ram_bytes: null, package_w: null, cpu_temp_c: null, cpu_throttled: null, gpus: [] };
const sample = (second: number, cpu_pct: number | null): Sample => ({ at: 1000 * second, cpu_pct, ...unread });
const runsIn = (samples: Sample[]) => runsOf(spanOf(samples, 1000, 11), ({ cpu_pct }) => cpu_pct);

test('an absent reading and a missed stretch are gaps, while a zero and one late sample are not', () => {
  const runs = runsIn([sample(0, 10), sample(2, 0), sample(3, null), sample(4, 50), sample(9, 100), sample(10, 20)]);
  expect(pathsOf(runs, 100).line).toBe('M0.00,90.0L20.00,100.0h0M40.00,50.0h0M90.00,0.0L100.00,80.0h0');
});

test('a sensor that is never read draws nothing', () => {
  expect(pathsOf(runsIn([sample(0, null), sample(1, null)]), 100)).toEqual({ line: '', area: '' });
});

test('whatever the clock does, marks stay in the box, go left to right, and end on the latest reading', () => {
  const samples = fc.array(fc.tuple(fc.nat(30), fc.option(fc.nat(100))), { minLength: 1 });
  fc.assert(
    fc.property(samples, (readings) => {
      const marks = runsIn(readings.map(([second, value]) => sample(second, value))).flat();
      const xs = marks.map(({ x }) => x);
      expect(xs).toEqual(xs.filter((x) => x >= 0 && x <= 100).sort((a, b) => a - b));
      const latest = readings.at(-1)?.[1];
      if (latest !== null) expect(marks.at(-1)).toEqual({ x: 100, value: latest });
    }),
  );
});
