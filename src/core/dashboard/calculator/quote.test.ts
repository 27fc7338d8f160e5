import { expect, it } from 'vitest';
import { anOwnPoint, aPoint, aQuestion, BOX, H200 } from '../../../../test/support/curves-by-hand.ts';
import type { Point } from '../curves.ts';
import { type Measure, measureOf, Y_MEASURES } from '../measures.ts';
import { doubtsOf } from './doubts.ts';
import { figureOf, quoteOf } from './quote.ts';

const COST = measureOf('cost_output', Y_MEASURES) as Measure;
const PER_MW = measureOf('per_mw_output', Y_MEASURES) as Measure;

it('prices the throughput at the target, and spreads the idle hours over it', () => {
  const quote = quoteOf(H200, [aPoint(40, 120), aPoint(60, 80)], aQuestion());
  expect(figureOf(quote, COST, { utilization: 1 })).toBeCloseTo(1.22 / 0.36, 12);
  expect(figureOf(quote, COST, { utilization: 0.25 })).toBeCloseTo(4.88 / 0.36, 12);
  expect(figureOf(quote, PER_MW, { utilization: 0.25 })).toBeCloseTo(100 / 0.001_37, 6);
});

it("counts an owned machine's idle hours once, and by the page only when the user enters a price for it", () => {
  const cost = (question = aQuestion()) =>
    figureOf(quoteOf(BOX, [anOwnPoint(50, 100)], question), COST, { utilization: 0.25 });
  // $100 and 365 hours of electricity, for 365 hours of tokens.
  expect(cost()).toBeCloseTo(136.5 / (365 * 0.36), 12);
  expect(cost(aQuestion({}, { usd: new Map([['box', 0.09]]) }))).toBeCloseTo(1, 12);
});

it('leaves out points whose first token is late or untimed, and says when that leaves none', () => {
  const [queued, prompt] = [aPoint(40, 500, { figures: { median_ttft_ms: 70_000 } }), aPoint(60, 80)];
  const untimed = { ...prompt, figures: { median_intvty: 45, tput_total: 900 } };
  const all = [queued, untimed, prompt];
  expect(quoteOf(H200, all, aQuestion())).toMatchObject({ status: 'within', points: [untimed, prompt] });
  expect(quoteOf(H200, all, aQuestion({ wait_s: 0.5 }))).toMatchObject({ status: 'faster', points: [prompt] });
  expect(quoteOf(H200, all, aQuestion({ wait_s: 0.1 }))).toMatchObject({ status: 'kept_waiting', points: [] });
  expect(quoteOf(H200, all, aQuestion({ wait_s: 0.1, statistic: 'p99' })).status).toBe('unplaced');
});

it.each<[Point[], string[]]>([
  [[], []],
  [[aPoint(40, 120), aPoint(80, 60)], []],
  [[aPoint(40, 120), aPoint(60, 24)], ['Points far apart: 5.00× in throughput']],
  [[aPoint(20, 120), aPoint(200, 30, { flags: ['synthetic_weights'] })], []],
  [
    [aPoint(40, 120), aPoint(60, 80, { gpus: 4, run_id: '2' })],
    ['Between unlike deployments', 'Between two runs'],
  ],
  [
    [aPoint(50, 9, { flags: ['queued'], figures: { median_ttft_ms: 77e3 } })],
    ['First token after 77.0 s', 'Flagged queued'],
  ],
])('doubts a figure by the points that it rests on (%#)', (points, said) => {
  expect(doubtsOf(points, 'median').map(({ words }) => words)).toEqual(said);
});
