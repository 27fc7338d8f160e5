// Which machine has which model, and what came of changing that.

import stringWidth from 'string-width';
import { policyVerdict, syncableIn } from '../../core/fleet/model-policy.ts';
import type { ModelCell, ModelRow, ModelTable, Policy, SyncReply } from '../../core/fleet/models.ts';
import { asideOf } from '../../core/fleet/table-heading.ts';
import type { Task } from '../../core/fleet/task.ts';
import { ABSENT, formatBytes, plural } from '../../core/format.ts';
import { engineName } from '../../core/lane-names.ts';
import { listSome, oneLine } from '../../core/text.ts';
import type { Deletion } from '../../hub/models/orders.ts';
import { type Column, table, text } from '../table.ts';
import { isInteractive, paint } from '../terminal.ts';
import { wrap } from '../wrap.ts';

/** Where no terminal gives one. */
const WIDTH = 160;

const prose = (words: string): string => wrap(oneLine(words, 2000), '  ');
const sizeOf = (bytes: number | null): string | null => (bytes === null ? null : formatBytes(bytes));

function cellText({ state, copies }: ModelCell, isRequired: boolean): string {
  if (state === 'missing') return isRequired ? 'missing' : ABSENT;
  const held = copies.map((copy) => [copy.quantization, sizeOf(copy.size_bytes)].filter(Boolean).join(' ') || 'yes');
  if (state === 'present') return listSome(held, 2);
  return held.length > 0 ? 'had it' : '?';
}

function machinesWith(state: ModelCell['state']): (row: ModelRow) => string {
  return ({ cells }): string =>
    listSome(
      cells.flatMap((cell) => (cell.state === state ? cell.machine : [])),
      3,
    );
}

/** A column for each machine where they fit, and otherwise a list of them. */
function grid({ machines, models }: ModelTable): string[] {
  const opening: Column<ModelRow>[] = [
    text('Model', ({ name }) => name),
    text('Policy', ({ required }) => (required ? 'required' : '')),
  ];
  const columns = machines.map((machine, at) =>
    text<ModelRow>(`${oneLine(machine.name, 30)}${asideOf(machine)}`, (row) =>
      cellText(row.cells[at] as ModelCell, row.required),
    ),
  );
  const wide = table([...opening, ...columns], models);
  const width = (isInteractive(process.stdout) && process.stdout.columns) || WIDTH;
  if (machines.length <= 2 || wide.every((line) => stringWidth(line) <= width)) return wide;
  const lists = [
    text('On', machinesWith('present')),
    text('Not on', machinesWith('missing')),
    text('Unknown', machinesWith('unknown')),
  ];
  return table([...opening, ...lists], models);
}

/** Machines with one reason share a line. */
function obstacles({ machines, models }: ModelTable): string[] {
  const stuck = models.flatMap(({ required, cells }) =>
    cells.filter(({ reason }, at) => required && reason !== null && machines[at]?.online && !machines[at].excluded),
  );
  return [...new Set(stuck.map(({ reason }) => reason))].map((reason) => {
    const names = new Set(stuck.flatMap((cell) => (cell.reason === reason ? cell.machine : [])));
    return `${listSome([...names], 4)}: ${reason}`;
  });
}

export function modelTableLines(all: ModelTable): string[] {
  const { models, checkpoints } = all;
  const differences = models.flatMap(({ name, difference }) => (difference ? `${name}: ${difference}` : []));
  const warnings = [...differences, ...obstacles(all)].map((words) => paint('yellow', prose(words)));
  const listed = checkpoints.map(({ label, filename }) => `  ${oneLine(label ? `${label} (${filename})` : filename)}`);
  const syncable = syncableIn(all);
  const next = !models.some(({ required }) => required)
    ? ' `pitwall models require NAME` requires one of every machine.'
    : syncable > 0
      ? ` \`pitwall models sync\` starts ${plural(syncable, 'download')}.`
      : '';
  return [
    models.length > 0 ? grid(all) : ['No machine has a model yet.'],
    warnings,
    listed.length > 0 ? ['Image checkpoints (`pitwall checkpoints` shows where they are)', ...listed] : [],
    [prose(policyVerdict(all) + next)],
  ]
    .flatMap((section) => (section.length > 0 ? ['', ...section] : []))
    .slice(1);
}

export function policyLines({ required }: Policy): string[] {
  if (required.length === 0) return ['No model is required.'];
  const names = required.map((name) => `  ${oneLine(name, 300)}`);
  return ['Required of every machine:', ...names, '`pitwall models sync` downloads what is missing.'];
}

export function deletionLines(deletions: readonly Deletion[]): string[] {
  const lines = deletions.map(({ machine, change: { engine, model } }) => {
    const info = machine.engines.find(({ address }) => address === engine)?.models.find(({ name }) => name === model);
    const size = info ? sizeOf(info.size_bytes) : 'what an unfinished download left';
    return oneLine(`${machine.name}: ${model} (${[size, engineName(engine)].filter(Boolean).join(', ')})`, 600);
  });
  return ['To be deleted:', ...lines.map((line) => `  ${line}`)];
}

function outcomeOf({ kind, status, error }: Task): string {
  if (status === 'ok') return kind === 'delete' ? 'deleted' : 'synced';
  if (status === 'running') return 'started';
  if (status === 'failed') return `failed. ${error}`;
  return kind === 'delete' ? 'cancelled' : 'cancelled. Another sync goes on from where it stopped.';
}

export function outcomeLines({ tasks, skipped }: SyncReply): string[] {
  if (tasks.length + skipped.length === 0) return ['Nothing is missing.'];
  return [
    ...tasks.map((task) => prose(`${task.machine}: ${task.subject}: ${outcomeOf(task)}`)),
    ...skipped.map(({ machine, model, reason }) => prose(`${machine}: ${model}: skipped. ${reason}`)),
  ];
}
