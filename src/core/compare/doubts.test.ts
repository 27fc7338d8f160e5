// Changes that medians alone would miss, and figures that move without the engine changing.
import { describe, expect, it } from 'vitest';
import { flagsFor } from '../../../test/support/records.ts';
import { LANE, runOf, type Server, seeded, simulatedPoint } from '../../../test/support/simulation.ts';
import { nextUsers, type Trial } from '../../jobs/search.ts';
import type { RunWithResults } from '../api.ts';
import type { Result } from '../result.ts';
import { parseSpec, type SweepSpec } from '../spec.ts';
import { missesOf } from '../verdicts/slo-verdict.ts';
import { compareRuns } from './compare.ts';

const point = (server: Server = {}, fields: Partial<Result> = {}) =>
  simulatedPoint(seeded(3), { betweenRequests: 0.002, ...server }, fields);
const specOf = (fields = {}) => parseSpec({ kind: 'sweep', lanes: [LANE], concurrency: [1], ...fields }) as SweepSpec;
const compare = (a: RunWithResults, b: RunWithResults) => compareRuns(a, b, { threshold: 5 });
const ofPoints = (a: Result, b: Result, specA?: object, specB = specA) =>
  compare(runOf('a', [a], specA && specOf(specA)), runOf('b', [b], specB && specOf(specB)));
const reasons = ({ points }: ReturnType<typeof compare>) =>
  Object.fromEntries(points[0]?.changes.map(({ metric, verdict, reason }) => [metric, reason ?? verdict]) ?? []);
const withMetrics = (result: Result, metrics: object) => ({ ...result, metrics: { ...result.metrics, ...metrics } });

describe('a stall in a minority of requests', () => {
  const server = { ttftMs: 40, tpotMs: 5, outputTokens: 16, requests: 60, repeats: 3 };

  it.each([
    [4, 'start'],
    [3, 'middle'],
  ] as const)('is slower in one of %d, at the %s', (every, at) => {
    const stall = { every, at, ms: 1000 };
    for (const repeats of [1, 3]) {
      const atRate = { ...server, repeats, rate: 40, concurrency: 100 };
      expect(reasons(ofPoints(point(atRate), point({ ...atRate, stall })))).toEqual({
        median_sched_ttft_ms: 'same',
        median_tpot_ms: 'same',
        mean_sched_e2el_ms: 'slower',
      });
      const fixed = { ...server, repeats, concurrency: 4 };
      expect(reasons(ofPoints(point(fixed), point({ ...fixed, stall }))).output_throughput).toBe('slower');
      expect(reasons(ofPoints(point(fixed), point({ ...fixed, stall, requests: 90 }))).mean_e2el_ms).toBe('slower');
    }
  });
});

describe('a disturbed machine', () => {
  const at = (tpotMs: number, ...codes: string[]) => ({
    ...point({ tpotMs }),
    flags: codes.map((code) => ({ code, message: '' })),
  });
  const verdictOf = (a: Result, b: Result) => ofPoints(a, b).verdict;

  it('excuses the slower side, and never the faster', () => {
    expect(reasons(ofPoints(at(10), at(20, 'busy_machine'))).output_throughput).toBe('B was on a busy machine');
    expect(verdictOf(at(10), at(20, 'busy_machine'))).toBe('inconclusive');
    expect(verdictOf(at(20, 'throttled'), at(10))).toBe('inconclusive');
    expect(verdictOf(at(10, 'busy_machine'), at(20))).toBe('slower');
  });

  it('is judged as it is when it throttles in both', () => {
    expect(verdictOf(at(10, 'throttled'), at(20, 'throttled'))).toBe('slower');
  });
});

describe('an SLO', () => {
  const [a, b] = [point({ ttftMs: 198 }), point({ ttftMs: 202 })];

  it('keeps a point that now misses it from being the same, or faster', () => {
    const [slo, reordered] = ['median_ttft_ms<=200,p99_tpot_ms<50', 'p99_tpot_ms<50, p50_ttft_ms <= 200'];
    const { verdict, summary } = ofPoints(a, b, { slo }, { slo: reordered });
    expect([verdict, summary]).toEqual(['inconclusive', expect.stringContaining('misses it in B, where median TTFT')]);
    expect(ofPoints(a, point({ ttftMs: 202, tpotMs: 10 }), { slo }).verdict).toBe('inconclusive');
    expect(ofPoints(a, point({ ttftMs: 400 }), { slo }).summary).toMatch(/slower.*misses the SLO that A met at 1 user/);
  });

  it('says nothing when it was tightened, or missed before', () => {
    expect(ofPoints(a, b, { slo: 'median_ttft_ms<=200' }, { slo: 'median_ttft_ms<=100' }).verdict).toBe('same');
    expect(ofPoints(a, b, { slo: 'median_ttft_ms<=100' }).verdict).toBe('same');
  });
});

describe('searches', () => {
  /** A search of a server whose p99 TTFT is all that changes with load. */
  function search(id: string, tailAt: (users: number) => number | Partial<Result>, ceiling = 128) {
    const slo = 'p99_ttft_ms<=500';
    const [results, trials]: [Result[], Trial[]] = [[], []];
    for (let users = nextUsers(trials, 1, ceiling); users !== null; users = nextUsers(trials, 1, ceiling)) {
      const tail = tailAt(users);
      const usual = point({}, { concurrency: users });
      const result = typeof tail === 'number' ? withMetrics(usual, { p99_ttft_ms: tail }) : { ...usual, ...tail };
      results.push(result);
      trials.push({ users, met: missesOf(result, slo).length === 0 });
    }
    return runOf(id, results, specOf({ slo, find_max: true, concurrency: [ceiling] }));
  }
  const upTo = (most: number) => (users: number) => (users <= most ? 300 : 900);

  it.each([
    [16, 0, 'slower'],
    [16, 12, 'slower'],
    [100, 85, 'slower'],
    [16, 16, 'same'],
    [16, 15, 'inconclusive'],
    [100, 94, 'inconclusive'],
    [2, 1, 'inconclusive'],
    [16, 40, 'faster'],
  ])('calls %d users and then %d %s', (a, b, verdict) => {
    expect(compare(search('a', upTo(a)), search('b', upTo(b)))).toMatchObject({
      verdict,
      searches: [{ a, b: b || null, verdict }],
    });
  });

  it('states both answers, and why points are missing', () => {
    const { summary, points } = compare(search('a', upTo(99), 16), search('b', upTo(0), 16));
    expect(summary).toContain('A meets p99_ttft_ms<=500 at 16 users or more, and B at no load that it tried.');
    expect(points.at(-1)?.reason).toBe("B's search ended without trying it.");
  });

  it("cannot tell from a narrow miss, or from Pitwall's own delay", () => {
    const flags = [{ code: 'client_saturated', message: 'Fell behind.' }];
    const a = search('a', (users) => (users <= 16 ? 495 : 900));
    expect(
      compare(
        a,
        search('b', () => 505),
      ).verdict,
    ).toBe('incomplete');
    expect(
      compare(
        a,
        search('b', (users) => (users < 4 ? 495 : { flags })),
      ).verdict,
    ).toBe('incomplete');
  });

  it('does not blame a lower ceiling', () => {
    expect(compare(search('a', upTo(40)), search('b', upTo(40), 8)).verdict).toBe('same');
  });

  it('lets the load at which requests fail wobble', () => {
    const failingPast = (most: number) => (users: number) => (users <= most ? 300 : { status: 'failed' as const });
    const a = search('a', failingPast(16));
    expect(compare(a, search('b', failingPast(15))).verdict).toBe('inconclusive');
    expect(compare(a, search('b', failingPast(6))).verdict).toBe('new_failures');
  });
});

describe('unknown lengths', () => {
  const uncounted = (tpotMs: number, outputTokens: number, fields: Partial<Result> = {}) => {
    const result = point({ tpotMs, outputTokens }, fields);
    const kept = Object.entries(result.metrics).filter(([name]) => !/tokens|tpot|intvty|output|tput/.test(name));
    const gaps = { median_itl_ms: tpotMs, mean_itl_ms: tpotMs, std_itl_ms: 0.1 };
    const flags = [...result.flags, { code: 'tokens_estimated', message: 'No counts.' }];
    return { ...result, flags, metrics: { ...Object.fromEntries(kept), ...gaps } };
  };

  it('judges the gaps between chunks, and nothing that grows with a length', () => {
    const expected = { median_ttft_ms: 'input length unknown', median_itl_ms: 'slower' };
    expect(reasons(ofPoints(uncounted(5, 128), uncounted(20, 4)))).toEqual(expected);
    expect(reasons(ofPoints(uncounted(5, 4), uncounted(5, 128)))).toEqual({ ...expected, median_itl_ms: 'same' });
    const flags = [{ code: 'bundled_tokens', message: 'All at once.' }];
    expect(ofPoints(uncounted(5, 4, { flags }), uncounted(5, 128, { flags })).verdict).toBe('not_comparable');
  });

  it('leaves a point unanswered when B has lost its counts', () => {
    expect(ofPoints(point({ tpotMs: 5 }), uncounted(20, 4))).toMatchObject({
      verdict: 'not_comparable',
      points: [{ unanswered: true, reason: expect.stringContaining('no count of input or output tokens') }],
    });
  });
});

describe('the size of a point', () => {
  const of = (requests: number) => point({ concurrency: 8, requests });

  it.each([
    [20, {}, { requests: 20 }, 'request counts differ'],
    [32, {}, { duration_s: 10 }, 'durations differ'],
    [32, {}, { ramp_s: 2 }, 'ramps differ'],
    [32, { ramp_s: 0 }, { requests: 32 }, 'same'],
    [40, { duration_s: 10 }, { duration_s: 10 }, 'same'],
  ])('with 32 and then %d requests, %j and %j, gives throughput: %s', (requests, a, b, reason) => {
    const comparison = ofPoints(of(32), of(requests), a, b);
    expect([comparison.regression, reasons(comparison).output_throughput]).toEqual([false, reason]);
  });
});

describe('plans', () => {
  const plan = (id: string, digest: string, ttfts: number[], labels: string[] = []) => {
    const sweeps = ttfts.map((_, lane) => specOf({ label: labels[lane] ?? null }));
    const results = ttfts.map((ttftMs, lane) => point({ ttftMs }, { lane, label: labels[lane] ?? null }));
    return runOf(id, results, { kind: 'plan', label: null, digest, lanes: ttfts.map(() => LANE), sweeps });
  };

  it('does not compare a resumed plan with itself, though a sweep may be', () => {
    const { verdict, summary } = compare(plan('a', 'x', [20]), plan('a', 'x', [20]));
    expect([verdict, summary]).toEqual(['not_comparable', expect.stringContaining('--fresh')]);
    const sweep = runOf('a', [point({ betweenRequests: 0.5 })]);
    expect(compare(sweep, sweep)).toMatchObject({
      verdict: 'same',
      notes: expect.arrayContaining(['A and B are the same run.']),
    });
  });

  it('trusts the order of unlabelled entries only in an unchanged plan', () => {
    const notes = expect.arrayContaining([expect.stringContaining('Give each a label')]);
    const a = plan('a', 'x', [20, 60]);
    expect(compare(a, plan('b', 'y', [60, 20]))).toMatchObject({ verdict: 'incomplete', regression: false, notes });
    expect(compare(a, plan('b', 'y', [60]))).toMatchObject({ verdict: 'incomplete', notes });
    expect(compare(a, plan('b', 'y', [20, 60]))).toMatchObject({ verdict: 'same', notes });
    expect(compare(a, plan('b', 'x', [60, 60]))).toMatchObject({ verdict: 'slower', notes });
    const labelled = compare(plan('a', 'x', [20, 60], ['p', 'q']), plan('b', 'y', [90, 20], ['q', 'p']));
    expect([labelled.verdict, labelled.notes.join()]).toEqual(['slower', expect.not.stringContaining('label')]);
  });
});

it('says why an old result has no interval', () => {
  const old = point({}, { workload: null, intervals: {} });
  expect(reasons(ofPoints(old, point())).output_throughput).toBe('measured before intervals were stored');
});

describe('a stall of Pitwall itself', () => {
  const lagging = (server: Server, median_client_lag_ms: number, p99_client_lag_ms: number, more = {}) => {
    const result = withMetrics(point(server), { median_client_lag_ms, p99_client_lag_ms, ...more });
    const flags = flagsFor({ metrics: result.metrics }).filter(({ code }) => code === 'client_saturated');
    expect(flags).toHaveLength(1);
    return { ...result, flags };
  };

  it('leaves the medians to be judged when it is rare', () => {
    const doubled = ofPoints(point(), lagging({ tpotMs: 40 }, 0.1, 60));
    expect(reasons(doubled)).toEqual({
      median_ttft_ms: 'same',
      median_tpot_ms: 'slower',
      output_throughput: 'Pitwall stalled briefly',
    });
    expect(ofPoints(point(), lagging({}, 0.1, 60))).toMatchObject({
      verdict: 'same',
      points: [{ doubts: [{ side: 'b', code: 'client_saturated' }] }],
    });
  });

  it.each([
    ['is usual', 9, {}],
    ['leaves no idle time', 1.5, { client_busy_share: 0.99 }],
    ['comes with late sending', 0.1, { median_sched_ttft_ms: 300 }],
  ])('leaves nothing to judge when it %s', (_, lag, more) => {
    expect(ofPoints(point(), lagging({ tpotMs: 40 }, lag, 60, more)).verdict).toBe('not_comparable');
  });
});
