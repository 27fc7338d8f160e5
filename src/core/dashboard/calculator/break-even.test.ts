import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anOwnPoint, aPoint, aQuestion, BOX, H200, PAID } from '../../../../test/support/curves-by-hand.ts';
import { type Balance, breakEvenOf, type Offer } from './break-even.ts';

/** 1.8 million tokens an hour, which the API sells for $1.08. */
const POINTS = [anOwnPoint(50, 100)];
const API = { input: 0.25, output: 2 };

const weigh = (offer: Offer = API, series = BOX, points = POINTS, question = aQuestion()) =>
  breakEvenOf(series, points, offer, question);
const near = (value: number) => expect.closeTo(value, 4);

it("gives the manual's example", () => {
  const hours = 100 / (1.08 - 0.1);
  expect(weigh()).toMatchObject({
    ...{ status: 'reached', per: 'machine', api_usd_per_mtok: near(0.6), capacity_per_month: near(1.8e6 * 730) },
    ...{ tokens_per_month: near(1.8e6 * hours), utilization: near(hours / 730) },
    payback: { months: near(3600 / (365 * 0.98)), utilization: 0.5, is_capped: false, is_within_life: true },
  });
});

it("pays back by the user's own tokens a month, as far as the machine can serve them", () => {
  const payback = (tokens_per_month: number) => (weigh({ ...API, tokens_per_month }) as Balance).payback;
  expect(payback(1.8e6 * 50)).toMatchObject({ months: near(3600 / 49), is_within_life: false });
  expect(payback(1e12)).toMatchObject({ months: near(3600 / (730 * 0.98)), utilization: 1, is_capped: true });
});

it('is never reached where electricity alone costs more, or the machine cannot serve that much', () => {
  expect(weigh({ input: 0.05, output: 0.05 })).toMatchObject({ status: 'electricity' });
  expect(weigh({ input: 0.05, output: 0.05 })).not.toHaveProperty('payback');
  expect(weigh({ input: 0.1, output: 0.1 })).toMatchObject({ status: 'capacity', utilization: near(100 / 0.08 / 730) });
  expect(weigh({ input: 0, output: 0 }, H200, [aPoint(50, 100)]).status).toBe('capacity');
});

it('weighs a whole machine, however many of its GPUs were used', () => {
  const onGpus = [anOwnPoint(50, 60, { gpus: 1 }), anOwnPoint(50, 50, { gpus: 2 })];
  expect(weigh(API, { ...BOX, per: 'gpu' }, onGpus)).toEqual({ ...weigh(), points: expect.anything() });
});

it('takes an hourly price as paid for every hour, with no purchase to pay back', () => {
  const listed = weigh({ input: 1, output: 1 }, H200, [aPoint(50, 100)], aQuestion({ utilization: 0.3 }));
  expect(listed).toMatchObject({ status: 'reached', per: 'gpu', utilization: near(1.22 / 1.8) });
  const entered = weigh(API, BOX, POINTS, aQuestion({}, { usd: new Map([['box', 0.54]]) }));
  expect(entered).toMatchObject({ utilization: near(0.5) });
  for (const balance of [listed, entered]) expect(balance).not.toHaveProperty('payback');
});

it('says what it lacks', () => {
  const unknown = { ...BOX, ownership: undefined };
  const unsplit = { ...aPoint(50, 100), figures: { median_intvty: 50, tput_total: 500 } };
  expect(weigh(API, BOX, [anOwnPoint(49, 100)]).status).toBe('misses_target');
  expect(weigh(API, unknown).status).toBe('hidden');
  expect(weigh(API, unknown, [aPoint(50, 100)]).status).toBe('no_price');
  expect(weigh(API, H200, [unsplit]).status).toBe('no_split');
});

it('costs over its life what the API would, at the break-even, and so pays back on its last day', () => {
  const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
  const paid = fc.record({ price_usd: between(100, 2e4), lifetime_years: between(1, 9), power_w: between(9, 900) });
  const offers = fc.record({ input: between(0.5, 5), output: between(2, 20) });
  fc.assert(
    fc.property(paid, offers, between(100, 2000), (own, offer, output) => {
      const [series, points] = [{ ...BOX, ownership: { ...PAID, ...own } }, [anOwnPoint(50, output)]];
      const { status, tokens_per_month = 0, utilization = 0 } = weigh(offer, series, points) as Balance;
      const [months, hours] = [12 * own.lifetime_years, 8760 * own.lifetime_years * utilization];
      const billed = (months * tokens_per_month * (0.8 * offer.input + 0.2 * offer.output)) / 1e6;
      expect(billed / (own.price_usd + (hours * own.power_w * PAID.usd_per_kwh) / 1000)).toBeCloseTo(1, 9);
      const { payback } = weigh({ ...offer, tokens_per_month }, series, points) as Balance;
      expect(payback?.months).toBeCloseTo(status === 'reached' ? months : months * utilization, 6);
    }),
  );
});
