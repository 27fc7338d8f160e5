// Made-up series and points, for what is worked out from a chart's data.
import type { Curves, Point, Series } from '../../src/core/dashboard/curves.ts';
import { namesOf } from '../../src/services/dashboard/catalog.ts';
import { shippedRegistry } from '../../src/store/registry.ts';

export const NAMES = namesOf(shippedRegistry());

export const aSeries = (fields: Partial<Series> = {}): Series => ({
  ...{ key: 'h200', origin: 'imported', kind: 'sweep', model: 'dsr1', workload: '8k1k', isl: 8192, osl: 1024 },
  ...{
    hardware: 'h200',
    framework: 'sglang',
    precision: 'fp8',
    spec_method: null,
    disagg: false,
    method: 'inferencex',
  },
  ...{ machine: null, machine_id: null, variant: null, per: 'gpu', is_listed: true, price_key: 'h200' },
  ...fields,
});

export const aPoint = (fields: Partial<Point> = {}): Point => ({
  ...{ id: 'point', series: 'h200', run_id: '1', date: '2026-03-01', gpus: 8, concurrency: 4, rate: null },
  ...{ parallelism: 'TP8', version: null, flags: [], figures: {} },
  ...fields,
});

/** By concurrency: interactivity and throughput. */
export type Night = Record<number, [number, number]>;

/** One series, with a run on each day from the first of March. */
export function nights(all: Night[], fields: Partial<Point>[] = []): Curves {
  const points = all.flatMap((night, at) =>
    Object.entries(night).map(([users, [median_intvty, tput_total]]) =>
      aPoint({
        ...{ id: `${at}-${users}`, run_id: `${at + 1}`, date: `2026-03-${`${at + 1}`.padStart(2, '0')}` },
        ...{ concurrency: Number(users), figures: { median_intvty, tput_total }, ...fields[at] },
      }),
    ),
  );
  const blank = { kind: 'imported', label: null, started_at: null, url: null, credits: [], is_append_only: false };
  return { series: [aSeries()], points, runs: all.map((_, at) => ({ ...blank, id: `${at + 1}` })) };
}
