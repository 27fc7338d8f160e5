import fc from 'fast-check';
import { expect, it } from 'vitest';
import { formatMetric as formatInVerdict } from '../../../core/format.ts';
import { formatInterval, formatWithUnit } from './units.ts';

it("writes an interval in its figure's unit, and never narrower than it is", () => {
  const ms = fc.integer({ min: 0, max: 1e8 }).map((microseconds) => microseconds / 1000);
  fc.assert(
    fc.property(fc.tuple(ms, ms, ms), fc.constantFrom('median_ttft_ms', 'output_throughput'), (three, metric) => {
      const [low = 0, value = 0, high = 0] = three.sort((a, b) => a - b);
      const unit = formatWithUnit(metric, value).endsWith(' s') ? 1000 : 1;
      const ends = formatInterval(metric, value, { low, high }).replaceAll(',', '').split(' – ');
      const [from = 0, to = 0] = ends.map((end) => Number(end) * unit);
      for (const slack of [low - from, to - high]) {
        expect(slack).toBeGreaterThan(-1e-6);
        expect(slack).toBeLessThanOrEqual(unit);
      }
    }),
  );
  expect(formatInterval('median_ttft_ms', 1390, { low: 985, high: 1911 })).toBe('0.98 – 1.92');
});

it('gives a table the same ends as the verdict above it', () => {
  const interval = { low: 4.356, high: 9.962, over: 'requests', count: 4 } as const;
  const verdict = formatInVerdict(
    { metrics: { output_throughput: 6.5 }, intervals: { output_throughput: interval } },
    'output_throughput',
  );
  expect([verdict, formatInterval('output_throughput', 6.5, interval)]).toEqual(['6.50 (4.35–9.97)', '4.35 – 9.97']);
});
