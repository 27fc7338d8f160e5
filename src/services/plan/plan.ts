import { createHash } from 'node:crypto';
import { canonical } from '../../core/canonical.ts';
import { groupBy } from '../../core/lists.ts';
import { maskSecrets } from '../../core/secrets.ts';
import type { Lane, PlanSpec, SweepSpec } from '../../core/spec.ts';
import { redact } from '../../engines/http/redact.ts';
import type { Extras } from '../../jobs/job.ts';
import { variablesIn } from './command.ts';
import type { Server } from './read-server.ts';
import type { SlurmSettings } from './read-slurm.ts';
import { secretsInCommand } from './secrets.ts';

/** One lane of a plan's run, with what its spec may not hold. */
export interface PlannedSweep {
  lane: number;
  spec: SweepSpec;
  key: string | null;
  extras: Extras;
  server: Server | null;
}

/** The sweeps that share one start of a server, or a sweep that needs none. No task depends on another. */
export type Task = [PlannedSweep, ...PlannedSweep[]];

export interface Plan {
  spec: PlanSpec;
  /** In the order of their first sweeps. */
  tasks: Task[];
  /** Only where it was read for a cluster. */
  slurm?: SlurmSettings;
}

/** What makes two starts of a server the same one. */
function startOf({ command, env, cwd, address, values }: Server): object {
  return { command, env, cwd, address, values };
}

/** Without secrets, which may be replaced while a run is unfinished, and must not be guessable from a digest. */
function serverIdentity(server: Server): object {
  const { command, env, values } = server;
  const read = typeof command === 'string' ? variablesIn(command).map(({ name }) => [name, process.env[name]]) : [];
  const secrets = secretsInCommand(command);
  return {
    ...startOf(server),
    command: [command].flat().map((word) => secrets.reduce((text, secret) => redact(text, secret), word)),
    env: maskSecrets({ ...Object.fromEntries(read), ...env }),
    values: maskSecrets(values),
  };
}

/** What a sweep measures. A dataset counts by its prompts, wherever its file is. */
export function identityOf({ spec, server }: Pick<PlannedSweep, 'spec' | 'server'>): string {
  const measured = { ...spec, label: null, dataset: spec.dataset?.sha256, header_names: spec.header_names.toSorted() };
  return canonical([measured, server && serverIdentity(server)]);
}

export function planOf(sweeps: readonly PlannedSweep[], label: string | null): Plan {
  const tasks = groupBy(sweeps, ({ server, lane }) => (server ? canonical(startOf(server)) : lane));
  const specs = sweeps.map(({ spec }) => spec);
  const digest = createHash('sha256').update(sweeps.map(identityOf).join('\n')).digest('hex');
  const lanes = specs.map((spec) => spec.lanes[0] as Lane);
  return { spec: { kind: 'plan', label, digest, lanes, sweeps: specs }, tasks: [...tasks.values()] as Task[] };
}
