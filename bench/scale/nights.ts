// A made-up lab's nights. Each has a published run, in the shape of InferenceX's API, and a plan of the lab's own.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Result } from '../../src/core/result.ts';
import { dateOf, GPUS, POINTS, publishedRow, wobble } from '../dashboard/history.ts';
import { startNumberingEngine } from '../kills/engine.ts';
import { pitwall } from '../support.ts';

/** In no registry, until a benchmark gives it to a GPU. */
export const NEW_GPU = 'x9000';

const LENGTHS = [
  { isl: 8192, osl: 1024 },
  { isl: 1024, osl: 1024 },
  { isl: 1024, osl: 8192 },
];

function seriesOf(
  model: string,
  gpus: string[],
  workloads: number,
): Omit<Parameters<typeof publishedRow>[0], 'tp' | 'conc' | 'night'>[] {
  return LENGTHS.slice(0, workloads).flatMap((lengths) =>
    gpus.flatMap((hardware) =>
      ['vllm', 'sglang'].flatMap((framework) =>
        ['fp4', 'fp8'].map((precision) => ({ names: { model, hardware, framework, precision }, ...lengths })),
      ),
    ),
  );
}

/** One model has the most series, as in the real data. */
const PUBLISHED = [
  ...seriesOf('dsr1', [...GPUS.slice(1, 5), 'mi355x', NEW_GPU], 3),
  ...['gptoss120b', 'glm5', 'kimik2.5', 'qwen3.5'].flatMap((model) => seriesOf(model, ['h200', 'b200', 'mi355x'], 2)),
];

/** Three jobs in a hundred. */
const fails = (night: number, job: number): boolean => ((night * 7919 + job) * Math.SQRT2 * 101) % 1 < 0.03;

function publishedNight(night: number): unknown[] {
  return PUBLISHED.flatMap((series, place) =>
    POINTS.flatMap((point, at) => {
      const job = place * POINTS.length + at;
      // Each series changes its heaviest load once in the year, which leaves the old one's last result for ever the newest.
      const conc = point.conc === 256 && night > (place * 53) % 365 ? 192 : point.conc;
      const speed = (1 + (place % 24) / 18) * wobble(night * 7919 + job);
      return fails(night, job) ? [] : publishedRow({ ...series, ...point, conc, night }, speed);
    }),
  );
}

const LANES = ['h100', 'h200', 'b200'].flatMap((hardware_raw) =>
  ['llama70b', 'gptoss120b', 'qwen3.5'].flatMap((model_raw) =>
    ['vllm', 'sglang'].flatMap((framework_raw) =>
      ['fp4', 'fp8'].flatMap((precision_raw) =>
        LENGTHS.slice(0, 2).map((lengths) => ({ hardware_raw, model_raw, framework_raw, precision_raw, ...lengths })),
      ),
    ),
  ),
);
const LOADS = [1, 2, 4, 8, 16, 32, 64];

export interface Pattern {
  run: Record<string, unknown>;
  results: Result[];
}

/** A real plan with a sweep for each lane, so that the lab's results hold all that Pitwall's own do. */
export async function measurePattern(folder: string): Promise<Pattern> {
  const engine = await startNumberingEngine();
  const plan = { model: 'numbering', url: engine.url, isl: LANES.map((_, at) => 16 + at), osl: 4 };
  writeFileSync(join(folder, 'plan.json'), JSON.stringify({ ...plan, concurrency: 2, requests: 4, warmup: 0 }));
  return pitwall<Pattern>('sweep', '--plan', join(folder, 'plan.json')).finally(engine.close);
}

/** Its label, its servers' ports and its flags' words change every night, and its engines every week. */
function ownNight({ run, results }: Pattern, night: number): unknown[] {
  const [id, date, label] = [`a${night}`.padEnd(16, 'f'), dateOf(night), `nightly ${dateOf(night)}`];
  const measured = LANES.flatMap((names, lane) =>
    LOADS.map((concurrency, at) => {
      const [pattern, job] = [results[lane] as Result, lane * LOADS.length + at];
      const speed = wobble(night * 7919 + job) / (1 + concurrency / 16);
      const tput_per_gpu = 900 * concurrency * speed;
      const figures = { ...pattern.metrics, median_intvty: 120 * speed, tput_per_gpu };
      const engine = {
        ...pattern.engine,
        url: `http://127.0.0.1:${20_000 + night * 72 + lane}`,
        version: `0.${Math.floor(night / 7)}.0`,
      };
      const flags =
        job % 10 === 0 ? [{ code: 'noisy', message: `Its repeats differ by ${(100 * speed).toFixed(1)}%.` }] : [];
      const outcome = fails(night, job)
        ? { status: 'failed', error: 'The server ended.', metrics: {} }
        : { metrics: figures };
      const place = { machine: `${names.hardware_raw}-node`, machine_id: `${names.hardware_raw}-node`, gpus: 8 };
      const identity = { id: `${id}${job}`.padEnd(24, 'f'), run_id: id, date, label, lane, concurrency };
      return { ...pattern, ...names, ...place, ...identity, engine, flags, ...outcome };
    }),
  );
  const times = { started_at: `${date}T01:00:00.000Z`, ended_at: `${date}T06:00:00.000Z` };
  return [
    { format: 'pitwall-run/1', run: { ...run, id, label, ...times }, results: measured, requests: [], attachments: [] },
  ];
}

/** Into a folder of its own, whose path it gives. */
export function writeNights(folder: string, pattern: Pattern, from: number, to: number): string {
  const path = join(folder, `nights-${from}`);
  mkdirSync(path);
  for (let night = from; night < to; night++) {
    writeFileSync(join(path, `${dateOf(night)}-published.json`), JSON.stringify(publishedNight(night)));
    writeFileSync(join(path, `${dateOf(night)}-own.json`), JSON.stringify(ownNight(pattern, night)));
  }
  return path;
}
