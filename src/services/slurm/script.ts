// The batch script, and the options that it is submitted with.
import { join } from 'node:path';
import { shellWord } from '../../core/shell-words.ts';
import { packagePath } from '../../machine/paths.ts';
import type { Submission } from '../../store/slurm.ts';
import type { SlurmSettings } from '../plan/read-slurm.ts';
import { ORDER_VARIABLE } from './order.ts';

export interface Batch {
  script: string;
  options: string[];
}

/** Slurm uses a job's id again, and starts from 1 when it loses its state. No other job has this name. */
export const jobName = (runId: string, round: number): string => `pitwall-${runId}-${round}`;

/** While these lines run, Pitwall's secrets are not exported, so that an `env` among them logs none. */
function setupOf(lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const secrets = `PITWALL_TOKEN "\${!${ORDER_VARIABLE}@}"`;
  return [
    `trap 'echo "A set-up line failed with status $? (line $LINENO of the script)." >&2' ERR`,
    `export -n ${secrets}`,
    '',
    "# The plan's set-up lines",
    ...lines,
    '',
    'set +x',
    `export ${secrets}`,
  ];
}

export function batchOf(
  settings: SlurmSettings,
  runId: string,
  { round, tasks, folder }: Pick<Submission, 'round' | 'tasks' | 'folder'>,
): Batch {
  const { atOnce, setup, cwd, pitwall } = settings;
  const directives = [
    ...settings.options,
    `--job-name=${jobName(runId, round)}`,
    `--array=${tasks.map(({ task }) => task)}${atOnce === null ? '' : `%${atOnce}`}`,
    '--nodes=1',
    '--ntasks=1',
    '--export=ALL',
    '--open-mode=append',
  ];
  const program = pitwall ?? [process.execPath, packagePath('bin', 'pitwall.js')];
  const lines = [
    '#!/bin/bash',
    ...directives.map((option) => `#SBATCH ${option}`),
    '',
    '# What to measure comes in the environment, since it may hold keys.',
    'set -e',
    '# Slurm numbers GPUs by their place on the bus, and CUDA otherwise puts the fastest first.',
    'export CUDA_DEVICE_ORDER=PCI_BUS_ID',
    ...setupOf(setup),
    `exec -- ${program.map(shellWord).join(' ')} slurm task`,
  ];
  const log = join(folder.replaceAll('%', '%%'), 'logs', `task-${round}-%a.log`);
  // Directives are given again, since an SBATCH_ variable would overrule the script. A path is only ever an argument.
  const options = [...directives, `--chdir=${cwd}`, `--output=${log}`, `--error=${log}`];
  return { script: `${lines.join('\n')}\n`, options };
}
