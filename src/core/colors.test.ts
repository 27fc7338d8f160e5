import { differenceEuclidean, oklch } from 'culori';
import { describe, expect, test } from 'vitest';
import { machineColors, seriesColors } from './colors.ts';

describe.each(['light', 'dark'] as const)('series colours when %s', (theme) => {
  test('NVIDIA is green and AMD is red', () => {
    const [green, red] = seriesColors(['NVIDIA GeForce RTX 4090', 'AMD Instinct MI355X'], theme).map(
      (color) => oklch(color)?.h,
    );
    expect(green).toBeGreaterThan(130);
    expect(green).toBeLessThan(165);
    expect(red).toBeLessThan(35);
  });

  test('hardware keeps its colour beside other vendors, however its name is cased', () => {
    expect(seriesColors(['Apple M4 Max', null, 'NVIDIA GB10'], theme)[2]).toBe(seriesColors(['nvidia gb10'], theme)[0]);
  });

  test('three machines of one vendor are far apart, in whatever order they are listed', () => {
    for (let seed = 0; seed < 50; seed++) {
      const machines = [1, 7, 13].map((step) => ({ id: (seed * step + step).toString(16), vendor: 'nvidia' }));
      const colors = machineColors(machines, theme);
      const [a, b, c] = [...colors.values()] as [string, string, string];
      const distance = differenceEuclidean('oklab');
      expect(Math.min(distance(a, b), distance(b, c), distance(a, c))).toBeGreaterThan(0.13);
      expect(machineColors(machines.toReversed(), theme)).toEqual(colors);
    }
  });

  test.each(['AMD EPYC', 'NVIDIA GB10', 'Intel Xeon', 'Apple M4 Max', null])(
    'lanes that share %s differ',
    (hardware) => {
      const colors = seriesColors(Array(6).fill(hardware), theme);
      const distances = colors.flatMap((a, index) =>
        colors.slice(0, index).map((b) => differenceEuclidean('oklab')(a, b)),
      );
      expect(Math.min(...distances)).toBeGreaterThan(0.06);
    },
  );
});
