import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anOwnPoint, aPoint, aQuestion, BOX, H200, PAID } from '../../../../test/support/curves-by-hand.ts';
import type { Point } from '../curves.ts';
import { sizingOf } from './sizing.ts';

const size = (points: Point[], users: number, question = aQuestion()) => sizingOf(H200, points, users, question);

it('buys whole deployments of a point that is fast enough, and pays for every hour', () => {
  const points = [aPoint(49.9, 400, { concurrency: 64 }), aPoint(55, 105), aPoint(90, 44, { concurrency: 4 })];
  expect(size(points, 100, aQuestion({ utilization: 0.5 }))).toMatchObject({
    ...{ point: points[1], users_each: 16, deployments: 7, units: 56 },
    usd_per_month: expect.closeTo(56 * 1.22 * 730, 6),
  });
  expect(size(points, 96)).toMatchObject({ deployments: 6 });
  // Either would do on 8 GPUs, so the faster is chosen.
  expect(size(points, 3)).toMatchObject({ point: points[2], units: 8 });
});

it('takes a small deployment for a few users, though a large one beats it for each GPU', () => {
  const [rack, node] = [aPoint(70, 900, { gpus: 72, concurrency: 1024 }), aPoint(55, 105)];
  expect(size([rack, node], 30)).toMatchObject({ point: node, units: 16 });
  expect(size([rack, node], 1000)).toMatchObject({ point: rack, units: 72 });
});

it('does not count requests that only sat in a queue', () => {
  expect(size([aPoint(100, 100, { gpus: 1, concurrency: 8 })], 8)).toMatchObject({ users_each: 2, units: 4 });
  expect(size([aPoint(60, 20, { gpus: 1, concurrency: 1 })], 8)).toMatchObject({ users_each: 1, units: 8 });
  expect(size([aPoint(60, 100, { concurrency: null, rate: 2 })], 8)).toMatchObject({ users_each: 13 });
  const late = [aPoint(60, 700, { concurrency: 6144, figures: { median_ttft_ms: 77_000 } })];
  expect(size(late, 100)).toEqual({ status: 'kept_waiting', wait_s: 77 });
  expect(size(late, 100, aQuestion({ wait_s: 80 }))).toMatchObject({ users_each: 112 });
});

it('sizes nothing on what was not measured', () => {
  expect(size([aPoint(49, 100)], 1)).toEqual({ status: 'too_slow' });
  expect(size([aPoint(60, 100, { flags: ['failures'] })], 1)).toEqual({ status: 'failing' });
  for (const lacking of [{ gpus: null }, { concurrency: null }, { figures: { tput_output: 0 } }]) {
    expect(size([aPoint(60, 100, lacking)], 1)).toEqual({ status: 'uncounted' });
  }
  expect(size([aPoint(60, 100)], 1, aQuestion({}, { prices: 'none' }))).toMatchObject({ usd_per_month: undefined });
});

it('charges an owned machine whole, by its purchase and a month of electricity, whatever its utilisation', () => {
  const points = [anOwnPoint(60, 210, { concurrency: 4 })];
  const monthly = (series = BOX, all = points) => sizingOf(series, all, 10, aQuestion());
  expect(monthly()).toMatchObject({ units: 3, usd_per_month: expect.closeTo(3 * (100 + 73), 9) });
  expect(monthly({ ...BOX, ownership: undefined })).toMatchObject({ units: 3, usd_per_month: undefined });
  const onGpus = [
    anOwnPoint(60, 210, { gpus: 1, concurrency: 4 }),
    anOwnPoint(60, 150, { gpus: 2, concurrency: 5, figures: { measured_w: 125 } }),
  ];
  expect(monthly({ ...BOX, per: 'gpu', ownership: { ...PAID, power_w: null } }, onGpus)).toMatchObject({
    ...{ deployments: 2, units: 4, usd_per_month: expect.closeTo(2 * (100 + 36.5), 9) },
  });
});

it('has room for every user, with no deployment to spare, and never shrinks as more is asked', () => {
  const whole = (max: number) => fc.integer({ min: 1, max });
  const point = fc
    .tuple(whole(150), whole(900), whole(72), whole(512))
    .map(([speed, output, gpus, concurrency]) => aPoint(speed, output, { gpus, concurrency }));
  fc.assert(
    fc.property(fc.array(point, { minLength: 1 }), whole(5000), whole(100), (points, users, target) => {
      const fleet = size(points, users, aQuestion({ target }));
      if (fleet.status !== 'sized') return void expect(fleet.status).toBe('too_slow');
      expect(fleet.point.figures.median_intvty).toBeGreaterThanOrEqual(target);
      expect(fleet.users_each).toBeLessThanOrEqual(Number(fleet.point.concurrency));
      expect(fleet.deployments * fleet.users_each).toBeGreaterThanOrEqual(users);
      expect((fleet.deployments - 1) * fleet.users_each).toBeLessThan(users);
      for (const more of [
        size(points, users + 7, aQuestion({ target })),
        size(points, users, aQuestion({ target: target + 7 })),
      ]) {
        expect(more.status === 'sized' ? more.units : Infinity).toBeGreaterThanOrEqual(fleet.units);
      }
    }),
  );
});
