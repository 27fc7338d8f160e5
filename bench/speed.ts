// After one race, how near `fit` comes to the speed of other shapes and quantisations.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { FitReport, Speed } from '../src/core/fit/report.ts';
import { hasFlag } from '../src/core/flags.ts';
import { formatNumber } from '../src/core/format.ts';
import type { Result } from '../src/core/result.ts';
import { findPackage } from '../src/engines/builtin/package.ts';
import { ensureShape } from '../src/engines/shapes/write.ts';
import { type Bench, type Finding, pitwall, signed } from './support.ts';

const CALIBRATION = 'shape:smollm2-360m';
/** The speed model's costs were measured on the first two shapes, and never on the last two. */
const CASES = [
  'shape:smollm2-135m:Q4_0',
  'shape:llama3.2-1b:Q4_K_M',
  'shape:smollm2-1.7b:Q5_K_M',
  'shape:llama3.2-3b:Q4_0',
];
/** A machine's speed drifts, so each case is judged by its middle round. */
const ROUNDS = 3;
const TRIES = 4;
const TOLERANCE = 0.2;

interface Trial {
  predicted: Speed;
  measured: number;
}

async function race(model: string): Promise<Result> {
  return (await pitwall<{ results: Result[] }>('race', '--model', model, '--max-tokens', '64')).results[0] as Result;
}

/** Raced again while other programs take the cores, which can slow it tenfold. The last try stands whatever it is. */
async function measure(model: string): Promise<number> {
  let result = await race(model);
  for (let tries = 1; tries < TRIES && hasFlag(result, 'busy_machine'); tries++) result = await race(model);
  return result.metrics.median_intvty ?? Number.NaN;
}

async function predict(model: string): Promise<Speed> {
  const [machine] = (await pitwall<FitReport>('fit', model)).machines;
  if (!machine?.speed) throw new Error(`No speed was predicted for ${model}. ${machine?.notes.join(' ')}`);
  return machine.speed;
}

/** In a data folder of its own, so that one result is all that is known. Null when that result was flagged. */
async function round(home: string, models: string): Promise<Trial[] | null> {
  mkdirSync(home);
  symlinkSync(models, join(home, 'models'), 'junction');
  process.env.PITWALL_HOME = home;
  await race(CALIBRATION);
  const predictions = [];
  for (const model of CASES) predictions.push(await predict(model));
  if (predictions.some(({ runs }) => runs !== 1)) return null;
  const trials = [];
  for (const [index, predicted] of predictions.entries()) {
    trials.push({ predicted, measured: await measure(CASES[index] as string) });
  }
  return trials;
}

const errorOf = ({ predicted, measured }: Trial): number => predicted.likely_tok_s / measured - 1;

function findingOf(model: string, trials: Trial[]): Finding {
  const middle = trials.toSorted((a, b) => errorOf(a) - errorOf(b))[trials.length >> 1];
  const name = `Predicted speed, ${model}`;
  const target = `within ${100 * TOLERANCE}%`;
  if (!middle) return { name, measured: 'every calibration run was flagged', target, met: false };
  const each = trials.map((trial) => `${signed(100 * errorOf(trial), 0)}%`).join(', ');
  const speeds = `${formatNumber(middle.predicted.likely_tok_s)} against ${formatNumber(middle.measured)} tok/s`;
  return { name, measured: `${speeds} (rounds: ${each})`, target, met: Math.abs(errorOf(middle)) <= TOLERANCE };
}

export const speed: Bench = async (folder) => {
  const { problem } = findPackage();
  if (problem !== null) return [{ name: 'Predicted speed', measured: 'no built-in engine', target: '', met: true }];
  for (const model of [CALIBRATION, ...CASES]) await ensureShape(model);
  const rounds: Trial[][] = [];
  let tries = 0;
  while (rounds.length < ROUNDS && tries < ROUNDS * TRIES) {
    const trials = await round(join(folder, `round-${tries++}`), join(folder, 'models'));
    if (trials) rounds.push(trials);
  }
  const all = rounds.flat();
  const inside = all.filter(
    ({ predicted, measured }) => measured >= predicted.low_tok_s && measured <= predicted.high_tok_s,
  );
  return [
    ...CASES.map((model, index) =>
      findingOf(
        model,
        rounds.map((trials) => trials[index] as Trial),
      ),
    ),
    { name: 'Speeds inside the predicted range', measured: `${inside.length} of ${all.length}`, target: '', met: true },
    {
      name: 'Calibration runs that were flagged',
      measured: `${tries - rounds.length} of ${tries}`,
      target: '',
      met: true,
    },
  ];
};
