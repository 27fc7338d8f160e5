import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aResult } from '../../test/support/records.ts';
import { parseSlo } from './slo.ts';
import { parseSpec } from './spec.ts';
import { capacitiesOf, capacityVerdict, missesOf } from './verdicts/slo-verdict.ts';

const SLO = 'p99_ttft_ms<=500,median_intvty>=30';
const metrics = { median_ttft_ms: 200, p99_ttft_ms: 500, median_intvty: 30, request_goodput: 2 };
const flagged = (code: string) => aResult({ metrics, flags: [{ code, message: '' }] });

it('reads any limit, however it is spaced', () => {
  const statistic = fc.constantFrom('mean', 'median', 'p90', 'p99');
  const quantity = fc.constantFrom('ttft_ms', 'tpot_ms', 'itl_ms', 'e2el_ms', 'intvty');
  fc.assert(
    fc.property(statistic, quantity, fc.nat(1e7), fc.constantFrom('', ' '), (statistic, quantity, hundredths, gap) => {
      const [operator, limit] = [quantity === 'intvty' ? '>=' : '<=', hundredths / 100];
      expect(parseSlo(['', `${statistic}_${quantity}`, operator, limit, ''].join(gap))).toEqual([
        { statistic, quantity, operator, limit },
      ]);
    }),
  );
});

it.each([
  ['p99_ttft_ms', /in quotes/],
  ['p99_ttft_ms<=500,', /not a limit/],
  ['p99_ttft_ms<=0.5s', /not a limit/],
  ['p99_ttft<=500', /a limit goes on/],
  ['p99_ttft_ms>=500', /use <=/],
  ['median_intvty<=30', /use >=/],
])('refuses %s', (written, why) => {
  expect(() => parseSlo(written)).toThrow(why);
});

describe('a point', () => {
  it('meets limits that it is exactly at, unless they are strict', () => {
    expect(missesOf(aResult({ metrics }), SLO)).toEqual([]);
    expect(missesOf(aResult({ metrics }), 'p99_ttft_ms<500')).toEqual(['p99 TTFT was 500 ms']);
  });

  it.each(['queued', 'failures', 'client_saturated', 'overloaded'])('never does when it is flagged %s', (code) => {
    expect(missesOf(flagged(code), SLO)).toHaveLength(1);
  });

  it('does not meet a limit on what was not measured', () => {
    expect(missesOf(aResult({ metrics }), 'p90_tpot_ms<=9')).toEqual(['p90_tpot_ms could not be measured']);
  });

  it('at a rate is held to its latency from the schedule', () => {
    const late = aResult({ rate: 10, metrics: { ...metrics, p99_sched_ttft_ms: 900 } });
    expect(missesOf(late, SLO)).toEqual(['p99 TTFT from the schedule was 900 ms']);
  });
});

it('gives the most users with their TTFT, and what stops more', () => {
  const spec = parseSpec({ kind: 'sweep', lanes: [{ engine: 'builtin', model: 'm' }], slo: SLO });
  const points = [
    { ...flagged('queued'), concurrency: 5 },
    ...[4, 1].map((concurrency) => aResult({ concurrency, metrics })),
  ];
  expect(capacitiesOf(spec, points).map((capacity) => capacityVerdict(capacity, 'm'))).toEqual([
    `m meets ${SLO} at 4 users, where TTFT is 200 ms at the median and 500 ms at p99, and goodput is 2.00 requests/s. ` +
      'At 5 users, the engine queued requests.',
  ]);
});

it('does not call it a miss when every point was cancelled', () => {
  const spec = parseSpec({ kind: 'sweep', lanes: [{ engine: 'builtin', model: 'm' }], slo: SLO });
  expect(capacitiesOf(spec, [aResult({ status: 'cancelled' })]).map((one) => capacityVerdict(one, 'm'))).toEqual([
    `m finished no point, so whether it meets ${SLO} is not known.`,
  ]);
});
