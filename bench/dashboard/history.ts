// A made-up history in the shape of InferenceX's API: many series, measured again night after night.
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { finished } from 'node:stream/promises';

export const GPUS = ['h100', 'h200', 'b200', 'b300', 'gb200', 'gb300', 'mi300x', 'mi325x', 'mi355x'];
const SERIES = GPUS.flatMap((hardware) =>
  ['vllm', 'sglang'].flatMap((framework) => ['fp4', 'fp8'].map((precision) => ({ hardware, framework, precision }))),
);
export const POINTS = [4, 8].flatMap((tp) => [4, 8, 16, 32, 64, 128, 256].map((conc) => ({ tp, conc })));

/** The first is what the Explorer opens on, and is the largest, as in the real data. */
const SLICES: [model: string, isl: number, osl: number, results: number][] = [
  ['dsr1', 8192, 1024, 20_000],
  ['dsr1', 1024, 1024, 15_000],
  ['dsr1', 1024, 8192, 5000],
  ...['gptoss120b', 'llama70b', 'glm5', 'kimik2.5', 'qwen3.5'].flatMap((model): (typeof SLICES)[number][] => [
    [model, 8192, 1024, 6000],
    [model, 1024, 1024, 6000],
  ]),
];

/** A slice of exactly 5,000 results, all drawn at once. */
export const CROWD = '/explorer?model=dsr1&seq=1k8k&prec=fp4,fp8&pool=1&series=all';

const DAY_MS = 86_400_000;

export const dateOf = (night: number): string =>
  new Date(Date.UTC(2026, 0, 1) + night * DAY_MS).toISOString().slice(0, 10);

export interface Job {
  names: { model: string; hardware: string; framework: string; precision: string };
  isl: number;
  osl: number;
  tp: number;
  conc: number;
  night: number;
}

/** `speed` is about 1, and scales its figures. */
export function publishedRow({ names, isl, osl, tp, conc, night }: Job, speed: number): Record<string, unknown> {
  const strength = speed * (1 + night / 100);
  const tpot = (0.01 + (0.0012 * conc) / tp) / strength;
  const output = conc / tpot / tp;
  const metrics: Record<string, number> = {
    output_tput_per_gpu: output,
    input_tput_per_gpu: (output * isl) / osl,
    tput_per_gpu: output * (1 + isl / osl),
  };
  for (const [at, statistic] of ['median', 'mean', 'std', 'p90', 'p99', 'p99.9'].entries()) {
    for (const [name, seconds] of Object.entries({ ttft: 20 * tpot, tpot, itl: tpot, e2el: (osl + 20) * tpot })) {
      metrics[`${statistic}_${name}`] = seconds * (1 + at / 7);
    }
    metrics[`${statistic}_intvty`] = 1 / (metrics[`${statistic}_tpot`] as number);
  }
  const roles = ['prefill', 'decode'].flatMap((side) => [
    [`${side}_tp`, tp],
    [`${side}_ep`, 1],
    [`${side}_dp_attention`, false],
    [`${side}_num_workers`, 0],
    [`num_${side}_gpu`, tp],
  ]);
  return {
    ...{ ...names, spec_method: 'none', disagg: false, is_multinode: false, isl, osl, conc, metrics },
    ...Object.fromEntries(roles),
    image: `example/engine:v0.${Math.floor(night / 7)}.0`,
    date: dateOf(night),
    run_url: `https://github.com/example/bench/actions/runs/${1000 + night}`,
  };
}

/** Within a tenth of 1, and no two alike. */
export const wobble = (index: number): number => 0.9 + 0.2 * ((index * Math.SQRT2) % 1);

function rowAt(index: number, model: string, isl: number, osl: number): Record<string, unknown> {
  const place = Math.floor(index / POINTS.length) % SERIES.length;
  const night = Math.floor(index / (POINTS.length * SERIES.length));
  const point = POINTS[index % POINTS.length] as (typeof POINTS)[number];
  const names = { ...(SERIES[place] as (typeof SERIES)[number]), model };
  return publishedRow({ names, isl, osl, night, ...point }, (1 + place / 18) * wobble(index));
}

/** Returns how many rows it wrote. */
export async function writeHistory(path: string): Promise<number> {
  const file = createWriteStream(path);
  let written = 0;
  for (const [model, isl, osl, results] of SLICES) {
    for (let index = 0; index < results; index++) {
      const line = `${written++ === 0 ? '[' : ','}\n${JSON.stringify(rowAt(index, model, isl, osl))}`;
      if (!file.write(line)) await once(file, 'drain');
    }
  }
  await finished(file.end('\n]\n'));
  return written;
}
