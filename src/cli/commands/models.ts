import type { Command } from 'commander';
import type { MachinesReply } from '../../core/api.ts';
import { PitwallError } from '../../core/errors.ts';
import type { ModelTable, Policy, PolicyChange, SyncReply } from '../../core/fleet/models.ts';
import type { Task } from '../../core/fleet/task.ts';
import { Fleet } from '../../hub/fleet/fleet.ts';
import { deletionsAcross } from '../../hub/models/orders.ts';
import { describeMachine } from '../../machine/machine.ts';
import { findHub, type HubChoice, needHub } from '../../services/hub-client/find.ts';
import { modelTable } from '../../services/machines/model-table.ts';
import { changePolicy } from '../../store/model-policy.ts';
import { followTasks } from '../follow-tasks.ts';
import { hubOptions } from '../options/hub.ts';
import { machineNames, reportTasks } from '../syncing.ts';
import { note, print, printJson } from '../terminal.ts';
import { deletionLines, modelTableLines, policyLines } from '../views/models.ts';
import { withStoreBriefly } from '../with-store.ts';

type Options = HubChoice & { json?: boolean };

interface SyncFlags {
  on?: string[];
  update?: boolean;
  wait: boolean;
}

interface DeleteFlags {
  on?: string[];
  engine?: string;
  yes?: boolean;
}

/** With no hub, only this machine can be asked. The others are shown as they last were. */
async function tableHere(): Promise<ModelTable> {
  const { listEngines } = await import('../../services/engines.ts');
  const [own, engines] = await Promise.all([describeMachine(), listEngines([], {})]);
  return withStoreBriefly(async (store) => {
    const views = await new Fleet(store, own).views();
    return modelTable(
      store,
      views.map((view) => (view.own ? { ...view, online: true, engines } : view)),
    );
  });
}

async function list(options: Options): Promise<void> {
  const hub = await findHub(options);
  const table = hub ? await hub.request<ModelTable>('GET', '/api/models') : await tableHere();
  await (options.json ? printJson(table) : print(modelTableLines(table)));
  if (!hub && table.machines.length > 1)
    note('No hub is running, so only this machine was asked. `pitwall up` starts one.');
}

async function setPolicy(change: PolicyChange, options: Options): Promise<void> {
  const hub = await findHub(options);
  const policy = hub
    ? await hub.request<Policy>('PATCH', '/api/models/policy', change)
    : { required: await withStoreBriefly((store) => store.transaction().execute((one) => changePolicy(one, change))) };
  return options.json ? printJson(policy) : print(policyLines(policy));
}

async function sync(models: string[], { on, update, wait }: SyncFlags, options: Options): Promise<void> {
  const hub = await needHub(options);
  const order = { models: models.length > 0 ? models : undefined, machines: on, update };
  const { tasks, skipped } = await hub.request<SyncReply>('POST', '/api/models/sync', order);
  return reportTasks({ tasks: wait ? await followTasks(hub, tasks) : tasks, skipped }, options);
}

async function confirmDeletion(lines: string[]): Promise<void> {
  const { askWhether, canAsk } = await import('../add/ask-entry.ts');
  for (const line of lines) note(line);
  if (!canAsk()) throw new PitwallError('usage', 'Nothing was deleted, as there is no terminal to ask on. Add --yes.');
  if (!(await askWhether('Delete?', false))) throw new PitwallError('cancelled', 'Nothing was deleted.');
}

async function remove(model: string, { on, engine, yes }: DeleteFlags, options: Options): Promise<void> {
  const hub = await needHub(options);
  const { engineAddress } = await import('../../services/lanes/lanes.ts');
  const { machines } = await hub.request<MachinesReply>('GET', '/api/machines');
  const { deletions, skipped } = deletionsAcross(machines, on, { model, engine: engine && engineAddress(engine) });
  if (!yes && deletions.length > 0) await confirmDeletion(deletionLines(deletions));
  const tasks: Task[] = [];
  for (const { machine, change } of deletions) {
    const path = `/api/machines/${encodeURIComponent(machine.id)}/models/delete`;
    try {
      tasks.push((await hub.request<{ task: Task }>('POST', path, change)).task);
    } catch (error) {
      if (!(error instanceof PitwallError) || deletions.length === 1) throw error;
      skipped.push({ machine: machine.name, model: change.model, reason: error.message });
    }
  }
  return reportTasks({ tasks: await followTasks(hub, tasks), skipped }, options);
}

export function define(command: Command): void {
  hubOptions(command).configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('show which machine has which model (the default)')
    .action(() => list(command.opts()));
  command
    .command('require <model...>')
    .description('require models of every machine: llama3.2:3b, hf:owner/repo:Q4_K_M or shape:NAME')
    .action((models: string[]) => setPolicy({ require: models }, command.opts()));
  command
    .command('unrequire <model...>')
    .description('stop requiring models, which deletes nothing')
    .action((models: string[]) => setPolicy({ unrequire: models }, command.opts()));
  command
    .command('sync [model...]')
    .description('download models where they are missing (default: the required ones)')
    .option('--on <all|name,…>', 'the machines (default: all that are not excluded)', machineNames)
    .option('--update', 'also pull again what Ollama has, in case its tag has moved')
    .option('--no-wait', 'leave the downloads to the hub')
    .action((models: string[], flags: SyncFlags) => sync(models, flags, command.opts()));
  command
    .command('delete <model>')
    .description('delete a model from machines, after asking')
    .option('--on <all|name,…>', 'the machines; needed when there are several', machineNames)
    .option('--engine <address>', "which engine's copy, where a machine has several")
    .option('--yes', 'do not ask')
    .action((model: string, flags: DeleteFlags) => remove(model, flags, command.opts()));
}
