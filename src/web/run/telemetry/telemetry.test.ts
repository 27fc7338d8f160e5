import { expect, it } from 'vitest';
import { aGpuSample, aSample, aSpan } from '../../../../test/support/samples.ts';
import { gpuOf, machineSchema } from '../../../core/machine.ts';
import { formatDuration, runAxis, ticksOf } from './axis.ts';
import { stretchesOf, stripsOf } from './series.ts';

it('cuts the pause out of a resumed run', () => {
  const axis = runAxis([aSpan(1000, 11_000), aSpan(9e7, 9e7 + 30_000)]);
  expect([axis.lengthMs, axis.cuts, axis.place(9e7 + 10_000)]).toEqual([40_000, [0.25], 0.5]);
  expect(ticksOf(axis).map(formatDuration)).toEqual(['0 s', '10 s', '20 s', '30 s']);
  expect([59_990, 90_000, 7_200_000].map(formatDuration)).toEqual(['1 min', '1 min 30 s', '2 h']);
});

it('breaks a line at a missing reading and at a time with no samples', () => {
  const samples = [0, 1, 2, 3, 4, 60, 61].map((at) => aSample(at, { cpu_pct: at === 2 ? null : 50 }));
  const times = stretchesOf(samples, ({ cpu_pct }) => cpu_pct).map((stretch) => stretch.map(({ at }) => at));
  expect(times).toEqual([
    [0, 1],
    [3, 4],
    [60, 61],
  ]);
});

it('names what could not be read in place of drawing it, and shows unified memory once', () => {
  const gpus = [gpuOf({ name: 'GB10', vendor: 'nvidia', unified: true })];
  const machine = machineSchema.parse({
    id: '',
    name: '',
    os: '',
    arch: '',
    cpu: null,
    cores: 1,
    memory_bytes: 8,
    gpus,
  });
  const { strips, unread } = stripsOf(machine, [
    aSample(0, { cpu_pct: 0, ram_bytes: 4, gpus: [aGpuSample({ power_w: 70 })] }),
  ]);
  expect(strips.map(({ series, top }) => [series.map(({ label }) => label), top])).toEqual([
    [['CPU'], 100],
    [['System memory (unified)'], 8],
    [['GPU power'], 80],
  ]);
  expect(unread).toEqual(['GPU', 'GPU temperature', 'Package power', 'CPU temperature']);
});
