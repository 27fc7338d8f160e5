import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import {
  type Added,
  type Addition,
  additionSchema,
  type CheckpointTable,
  type Freed,
} from '../../core/fleet/checkpoints.ts';
import type { SyncReply } from '../../core/fleet/models.ts';
import { usageError } from '../../core/spec.ts';
import { decoded } from '../../machine/decode.ts';
import { freeCopies, removeCheckpoints } from '../../services/checkpoints/copies.ts';
import { addCheckpoint, checkpointsNamed, idOf } from '../../services/checkpoints/list.ts';
import { findHub, type HubChoice, needHub } from '../../services/hub-client/find.ts';
import { followTasks } from '../follow-tasks.ts';
import { hubOptions } from '../options/hub.ts';
import { machineNames, reportTasks } from '../syncing.ts';
import { note, print, printJson } from '../terminal.ts';
import { addedLines, checkpointTableLines, freedLines, removedLines } from '../views/checkpoints.ts';
import { withStoreBriefly } from '../with-store.ts';

type Options = HubChoice & { json?: boolean };

const orAll = (names: string[]): string[] | undefined => (names.length > 0 ? names : undefined);

async function list(options: Options): Promise<void> {
  const hub = await findHub(options);
  const table = hub
    ? await hub.request<CheckpointTable>('GET', '/api/checkpoints')
    : await (await import('../checkpoints-here.ts')).checkpointsHere();
  await (options.json ? printJson(table) : print(checkpointTableLines(table)));
  if (!hub && table.machines.length > 1 && table.checkpoints.length > 0)
    note('No hub is running, so only this machine was asked. `pitwall up` starts one.');
}

async function add(written: string, flags: Omit<Addition, 'url'>, options: Options): Promise<void> {
  const url = written === '-' ? await text(decoded(process.stdin)) : written;
  const { data: addition, error } = additionSchema.safeParse({ url, ...flags });
  if (error) throw usageError(error);
  const hub = await findHub(options);
  const added = hub
    ? await hub.request<Added>('POST', '/api/checkpoints', addition)
    : await withStoreBriefly((store) => addCheckpoint(store, addition));
  return options.json ? printJson(added) : print(addedLines(added));
}

async function remove(written: string, options: Options): Promise<void> {
  // An address may hold a token, and a proxy logs paths.
  const name = /^https?:\/\//i.test(written) ? idOf(written) : written;
  const hub = await findHub(options);
  const freed = hub
    ? await hub.request<Freed>('DELETE', `/api/checkpoints/${encodeURIComponent(name)}`)
    : await withStoreBriefly(async (store) => removeCheckpoints(store, await checkpointsNamed(store, [name])));
  return options.json ? printJson(freed) : print(removedLines(freed));
}

async function free(checkpoints: string[] | undefined, options: Options): Promise<void> {
  const hub = await findHub(options);
  const freed = hub
    ? await hub.request<Freed>('POST', '/api/checkpoints/free', { checkpoints })
    : await withStoreBriefly(async (store) => freeCopies(store, await checkpointsNamed(store, checkpoints)));
  return options.json ? printJson(freed) : print(freedLines(freed));
}

async function sync(names: string[], { on, wait }: { on?: string[]; wait: boolean }, options: Options): Promise<void> {
  const hub = await needHub(options);
  const order = { checkpoints: orAll(names), machines: on };
  const { tasks, skipped } = await hub.request<SyncReply>('POST', '/api/checkpoints/sync', order);
  return reportTasks({ tasks: wait ? await followTasks(hub, tasks) : tasks, skipped }, options);
}

export function define(command: Command): void {
  hubOptions(command).configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('show which machine has which checkpoint (the default)')
    .action(() => list(command.opts()));
  command
    .command('add <url>')
    .description('list a .safetensors file; `-` reads an address that holds a token from standard input')
    .option('--sha256 <hash>', 'what the file must hash to (default: whatever its first download does)')
    .option('--name <name>', "its file's name in ComfyUI's folder (default: from the address)")
    .option('--label <label>', 'what to call it')
    .action((url: string, flags: Omit<Addition, 'url'>) => add(url, flags, command.opts()));
  command
    .command('remove <checkpoint>')
    .description("take one off the list and delete the hub's copy; the machines keep theirs")
    .action((name: string) => remove(name, command.opts()));
  command
    .command('sync [checkpoint...]')
    .description("download checkpoints to the hub, and place them in each ComfyUI's folder (default: all)")
    .option('--on <all|name,…>', 'the machines (default: all that have a ComfyUI and are not excluded)', machineNames)
    .option('--no-wait', 'leave the work to the hub')
    .action((names: string[], flags: { on?: string[]; wait: boolean }) => sync(names, flags, command.opts()));
  command
    .command('free [checkpoint...]')
    .description("delete the hub's copies (default: all); they stay listed, and the machines keep theirs")
    .action((names: string[]) => free(orAll(names), command.opts()));
}
