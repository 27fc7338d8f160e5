// Which machine has which checkpoint.

import { absentError } from '../../core/fleet/absence.ts';
import { NO_COMFYUI } from '../../core/fleet/checkpoint-words.ts';
import type { CheckpointCell, CheckpointTable, Stock, Wanted } from '../../core/fleet/checkpoints.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Checkpoint } from '../../core/fleet/models.ts';
import { headingOf } from '../../core/fleet/table-heading.ts';
import { COMFYUI } from '../../core/image/defaults.ts';
import { hubCopyOf } from './copies.ts';
import { listedOf } from './list.ts';

type Holder = Pick<MemberView, 'id' | 'name' | 'online' | 'excluded' | 'engines' | 'last_seen_at' | 'problems'>;

/** What a machine last said of its folder, or why it did not. */
export type Survey = Stock | { fault: string };

export function wantedOf({ filename, sha256, size_bytes }: Checkpoint): Wanted {
  return { filename, sha256, size_bytes: size_bytes ?? null };
}

function cellOf({ filename }: Checkpoint, machine: Holder, survey: Survey | undefined): CheckpointCell {
  const cell = (state: CheckpointCell['state'], reason: string | null, held_bytes = 0): CheckpointCell => ({
    ...{ machine: machine.name, state, held_bytes, reason },
    can_sync: reason === null && state !== 'present',
  });
  const hasSeenOne = machine.engines.some(({ kind }) => kind === COMFYUI);
  if (!machine.online) return cell(hasSeenOne ? 'unknown' : 'no_comfyui', absentError(machine).message);
  // Its host is being timed, and so it was not asked. A sync waits for that.
  if (!survey) return cell('unknown', null);
  if ('fault' in survey) return cell(hasSeenOne ? 'unknown' : 'no_comfyui', survey.fault);
  if (!survey.has_comfyui) return cell('no_comfyui', NO_COMFYUI);
  const file = survey.files.find((one) => one.filename === filename);
  if (!file) return cell('unknown', survey.problem);
  return cell(file.state, file.problem ?? survey.problem, file.held_bytes);
}

export function checkpointTable(
  checkpoints: readonly Checkpoint[],
  machines: readonly Holder[],
  surveys: ReadonlyMap<string, Survey>,
): CheckpointTable {
  return {
    machines: machines.map(headingOf),
    checkpoints: checkpoints.map((checkpoint) => ({
      ...listedOf(checkpoint),
      hub: hubCopyOf(checkpoint),
      cells: machines.map((machine) => cellOf(checkpoint, machine, surveys.get(machine.id))),
    })),
  };
}
