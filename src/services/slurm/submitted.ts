// A run that has been submitted, and who may ask Slurm about it.
import { userInfo } from 'node:os';
import { PitwallError } from '../../core/errors.ts';
import type { PlanSpec } from '../../core/spec.ts';
import type { Store } from '../../store/schema.ts';
import { type Submission, slurmRunOf } from '../../store/slurm.ts';
import type { RunOf } from '../record/record-run.ts';
import { clusterName } from './scheduler.ts';

export interface Submitted {
  run: RunOf<PlanSpec>;
  submission: Submission;
}

export async function submitted(store: Store, id: string): Promise<Submitted> {
  const { run, submission } = (await slurmRunOf(store, id)) ?? {};
  if (run && submission) return { run: run as RunOf<PlanSpec>, submission };
  throw new PitwallError(
    'not_found',
    `Run ${id} was not submitted to Slurm from here. \`pitwall slurm\` lists those that were.`,
  );
}

/** Another cluster knows nothing of the job, and one with PrivateData hides it from other users. */
export async function checkStandpoint({ run, submission: { user, cluster } }: Submitted): Promise<void> {
  const here = cluster && (await clusterName());
  if (user === userInfo().username && (!here || here === cluster)) return;
  const whose = `${user}${cluster ? ` on the cluster ${cluster}` : ''}`;
  throw new PitwallError('forbidden', `Run ${run.id} was submitted by ${whose}. Run this there, as that user.`);
}
