// Series and points with figures that are easy to follow.
import type { Question } from '../../src/core/dashboard/calculator/quote.ts';
import type { Point, Series } from '../../src/core/dashboard/curves.ts';
import type { Ownership } from '../../src/core/doctor.ts';
import { namesOf } from '../../src/services/dashboard/catalog.ts';
import { shippedRegistry } from '../../src/store/registry.ts';

/** In August 2026, $1.22 an hour to own and $2.05 to rent. */
export const H200: Series = {
  ...{ key: 'h', origin: 'imported', kind: 'sweep', model: 'dsr1', workload: '8k1k', isl: 8192, osl: 1024 },
  ...{ hardware: 'h200', framework: 'sglang', precision: 'fp8', spec_method: null, disagg: false, variant: null },
  ...{ method: 'inferencex', machine: null, machine_id: null, per: 'gpu', is_listed: true, price_key: 'h200' },
};

/** $100 a month, and 10 cents of electricity for each busy hour. */
export const PAID: Ownership = { price_usd: 3600, lifetime_years: 3, utilization: 0.5, usd_per_kwh: 0.2, power_w: 500 };

export const BOX: Series = {
  ...H200,
  ...{ key: 'b', origin: 'own', hardware: 'box', machine: 'box', machine_id: 'machine-1', method: 'pitwall' },
  ...{ per: 'machine', is_listed: false, price_key: 'box', ownership: PAID },
};

/** It reads four tokens for each that it writes, and starts after half a second. */
export function aPoint(speed: number, output: number, { figures, ...more }: Partial<Point> = {}): Point {
  return {
    ...{ id: `${speed}-${output}`, series: 'h', run_id: 'run-1', date: '2026-01-02', gpus: 8, concurrency: 16 },
    ...{ rate: null, parallelism: 'TP8', version: null, flags: [], ...more },
    figures: {
      ...{ median_intvty: speed, median_ttft_ms: 500 },
      ...{ tput_total: 5 * output, tput_input: 4 * output, tput_output: output, ...figures },
    },
  };
}

/** Of `BOX`. */
export function anOwnPoint(speed: number, output: number, { figures, ...more }: Partial<Point> = {}) {
  const units = more.gpus || 1;
  const own = { own_usd_per_hour: (100 / 365 + 0.1) / units, own_kw: 0.5 / units };
  return aPoint(speed, output, { series: 'b', gpus: 0, parallelism: null, ...more, figures: { ...own, ...figures } });
}

const names = namesOf(shippedRegistry());

export function aQuestion(more: Partial<Question> = {}, terms: Partial<Question['terms']> = {}): Question {
  return {
    ...{ target: 50, statistic: 'median', utilization: 1, names, ...more },
    terms: { prices: '2026-08', tier: 'hyperscaler', usd: new Map(), kw: new Map(), ...terms },
  };
}
