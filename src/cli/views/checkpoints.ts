// Which machine has which checkpoint, and what came of changing the list.

import { canSyncAny, checkpointVerdict, hubCopyWords, STATE_WORDS } from '../../core/fleet/checkpoint-words.ts';
import type { Added, CheckpointCell, CheckpointRow, CheckpointTable, Freed } from '../../core/fleet/checkpoints.ts';
import { asideOf } from '../../core/fleet/table-heading.ts';
import { ABSENT, formatBytes } from '../../core/format.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { type Column, table, text } from '../table.ts';
import { paint } from '../terminal.ts';
import { wrap } from '../wrap.ts';

/** With more machines than this, they are listed by what they have. */
const MOST_COLUMNS = 4;

const prose = (words: string): string => wrap(oneLine(words, 2000), '  ');

function cellText({ state, held_bytes }: CheckpointCell): string {
  if (state === 'no_comfyui') return 'no ComfyUI';
  return STATE_WORDS[state].toLowerCase() + (held_bytes > 0 ? ` (${formatBytes(held_bytes)} so far)` : '');
}

function machineColumns({ machines }: CheckpointTable): Column<CheckpointRow>[] {
  if (machines.length <= MOST_COLUMNS) {
    return machines.map((machine, at) =>
      text(`${oneLine(machine.name, 30)}${asideOf(machine)}`, ({ cells }) => cellText(cells[at] as CheckpointCell)),
    );
  }
  const where = (title: string, ...states: CheckpointCell['state'][]): Column<CheckpointRow> =>
    text(title, ({ cells }) =>
      listSome(
        cells.flatMap((cell) => (states.includes(cell.state) ? cell.machine : [])),
        3,
      ),
    );
  return [where('On', 'present'), where('Not on', 'missing', 'different'), where('Unknown', 'unchecked', 'unknown')];
}

export function checkpointTableLines(all: CheckpointTable): string[] {
  const { machines, checkpoints } = all;
  if (checkpoints.length === 0) return [`${checkpointVerdict(all)} \`pitwall checkpoints add URL\` lists one.`];
  const columns: Column<CheckpointRow>[] = [
    text('Checkpoint', ({ filename, label }) => (label ? `${filename} (${label})` : filename)),
    text('From', ({ host }) => host),
    text('SHA-256', ({ sha256 }) => sha256?.slice(0, 12) ?? ABSENT),
    text('Hub', (row) => (row.hub.state === 'none' ? 'no copy' : hubCopyWords(row))),
  ];
  const obstacles = checkpoints.flatMap(({ cells }) =>
    cells.flatMap(({ machine, state, reason }, at) =>
      reason !== null && state !== 'no_comfyui' && machines[at]?.online ? `${machine}: ${reason}` : [],
    ),
  );
  return [
    ...table([...columns, ...machineColumns(all)], checkpoints),
    '',
    ...[...new Set(obstacles)].map((words) => paint('yellow', prose(words))),
    prose(checkpointVerdict(all) + (canSyncAny(all) ? ' Run `pitwall checkpoints sync`.' : '')),
  ];
}

export function addedLines({ checkpoint: { filename, host, sha256 }, status }: Added): string[] {
  const opening = { new: 'Listed', changed: 'Changed', known: 'Already listed:' }[status];
  const hash = sha256 === null ? ' With no --sha256, the hash of its first download is recorded.' : '';
  return [prose(`${opening} ${filename}, from ${host}.${hash}`), '`pitwall checkpoints sync` downloads it.'];
}

const roomOf = ({ freed_bytes }: Freed): string => (freed_bytes > 0 ? `, which frees ${formatBytes(freed_bytes)}` : '');

export function removedLines(freed: Freed): string[] {
  return [prose(`Removed ${listSome(freed.checkpoints)}${roomOf(freed)}. The machines keep their files.`)];
}

export function freedLines(freed: Freed): string[] {
  const { checkpoints, freed_bytes } = freed;
  if (checkpoints.length === 0 && freed_bytes === 0) return ['The hub has no copy to delete.'];
  const what = checkpoints.length > 0 ? `the hub's copy of ${listSome(checkpoints)}` : 'what was no longer listed';
  const shared = freed_bytes === 0 ? " That frees nothing, since ComfyUI's folder here links to the same file." : '';
  return [prose(`Deleted ${what}${roomOf(freed)}.${shared} The machines keep their files.`)];
}
