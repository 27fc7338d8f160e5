// What a task is told. It holds the plan's keys and commands, so it travels in the job's environment and is never a
// file. A plan that is edited while its tasks wait does not change them.
import { gunzipSync, gzipSync } from 'node:zlib';
import { PitwallError } from '../../core/errors.ts';
import type { PlanSpec } from '../../core/spec.ts';
import type { Sampling } from '../../machine/telemetry/sampler.ts';
import type { Submission } from '../../store/slurm.ts';
import type { Task } from '../plan/plan.ts';
import type { RunOf } from '../record/record-run.ts';

export interface SlurmOrder {
  run: RunOf<PlanSpec>;
  submission: Submission;
  tasks: Task[];
  sampling: Sampling | null;
}

export const ORDER_VARIABLE = 'PITWALL_SLURM_ORDER_';

/** Linux allows a variable 128 KiB, and all of them 2 MiB. */
const PIECE = 100_000;
const MOST_PIECES = 8;

export function packOrder(order: SlurmOrder): Record<string, string> {
  const text = gzipSync(JSON.stringify(order)).toString('base64');
  const count = Math.ceil(text.length / PIECE);
  if (count > MOST_PIECES) throw new PitwallError('usage', "The plan is too large for a job's environment. Split it.");
  const piece = (index: number): string => text.slice(index * PIECE, (index + 1) * PIECE);
  return Object.fromEntries(Array.from({ length: count }, (_, index) => [ORDER_VARIABLE + index, piece(index)]));
}

/** Takes it out of `env`, which the plan's servers inherit. */
export function takeOrder(env: NodeJS.ProcessEnv): SlurmOrder {
  let text = '';
  for (let index = 0; env[ORDER_VARIABLE + index]; index++) {
    text += env[ORDER_VARIABLE + index];
    delete env[ORDER_VARIABLE + index];
  }
  try {
    return JSON.parse(gunzipSync(Buffer.from(text, 'base64')).toString());
  } catch {
    const remedy = 'Submit it with `pitwall sweep --plan FILE --slurm`, and let no set-up line clear the environment.';
    throw new PitwallError('usage', `This task has not been told what to measure. ${remedy}`);
  }
}
