// Turns what a user asks into changes on advertised engines.

import type { EngineInfo } from '../../core/catalog.ts';
import { PitwallError } from '../../core/errors.ts';
import { absentError } from '../../core/fleet/absence.ts';
import { canFetch, heldBy, isModelNamed, modelNameFault, whyUnfetchable } from '../../core/fleet/fetchable.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { ModelChange, ModelOrder, SyncReply } from '../../core/fleet/models.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { findMember, type Member } from '../../services/machines/members.ts';

type Holder = Pick<MemberView, 'name' | 'online' | 'engines' | 'last_seen_at' | 'problems'>;

export interface Deletion {
  machine: MemberView;
  change: ModelChange;
}

function enginesFor(machine: Holder, address: string | undefined): EngineInfo[] {
  const { name, online, engines } = machine;
  if (!online) throw absentError(machine);
  const chosen = engines.filter((engine) => address === undefined || engine.address === address);
  if (address === undefined || chosen.length > 0) return chosen;
  const known = listSome(engines.map((engine) => engine.address));
  throw new PitwallError('usage', `${name} has no engine at ${oneLine(address, 200)}. It has ${known}.`);
}

/** By default, and for `all`, those that are not excluded. */
export function membersNamed(members: readonly Member[], names: readonly string[] = ['all']): Member[] {
  return names.flatMap((name) =>
    name.toLowerCase() === 'all' ? members.filter(({ settings }) => !settings.excluded) : findMember(members, name),
  );
}

export function checkModelNames(names: readonly string[]): void {
  const [fault] = names.flatMap((name) => modelNameFault(name) ?? []);
  if (fault !== undefined) throw new PitwallError('usage', fault);
}

/** Of several engines that could fetch it, the one that has it already, or else the first. */
export function syncFor(machine: Holder, { engine, model }: ModelOrder): ModelChange {
  checkModelNames([model]);
  const engines = enginesFor(machine, engine);
  const able = engines.filter((one) => canFetch(one, model));
  const chosen = able.find((one) => heldBy(one).some(({ name }) => isModelNamed(name, model))) ?? able[0];
  if (chosen) return { engine: chosen.address, model };
  const problem = engine === undefined ? null : engines[0]?.problem;
  throw new PitwallError('usage', `${machine.name}: ${problem ?? whyUnfetchable(engines, model)}`);
}

/** Never a guess between two copies. */
export function deletionFor(machine: Holder, { engine, model }: ModelOrder): ModelChange {
  const engines = enginesFor(machine, engine);
  const copies = engines.flatMap((one) =>
    heldBy(one)
      .filter(({ name }) => isModelNamed(name, model))
      .map(({ name }) => ({ kind: one.kind, change: { engine: one.address, model: name } })),
  );
  const [only, ...more] = copies
    .filter(({ kind }) => kind === 'ollama' || kind === 'builtin')
    .map(({ change }) => change);
  if (only && more.length === 0) return only;
  if (only) {
    const all = listSome([only, ...more].map((one) => `${one.model} on ${one.engine}`));
    throw new PitwallError('usage', `${machine.name} has ${all}. Name one in full, with its engine.`);
  }
  if (copies[0]) {
    throw new PitwallError(
      'usage',
      `The server at ${copies[0].change.engine} keeps its own files. Remove them on ${machine.name}.`,
    );
  }
  // A download that was stopped is not advertised, and still takes room.
  const builtin = /^hf:/i.test(model) ? engines.find((one) => canFetch(one, model)) : undefined;
  if (builtin) return { engine: builtin.address, model };
  throw new PitwallError(
    'not_found',
    `${machine.name} has no model "${oneLine(model, 80)}". \`pitwall models\` shows what it has.`,
  );
}

/**
 * What a command is about to delete. A machine that is named must have the model. `all` is those that have it, as last
 * seen, and are not excluded. No name is needed only in a fleet of one.
 */
export function deletionsAcross(
  machines: readonly MemberView[],
  names: readonly string[] | undefined,
  order: ModelOrder,
): { deletions: Deletion[]; skipped: SyncReply['skipped'] } {
  const model = oneLine(order.model, 80);
  const holders = machines.filter(({ engines }) =>
    engines.some(
      (engine) =>
        (order.engine ?? engine.address) === engine.address &&
        heldBy(engine).some(({ name }) => isModelNamed(name, order.model)),
    ),
  );
  if (names === undefined && machines.length !== 1) {
    const where = holders.length > 0 ? ` ${model} is on ${listSome(holders.map(({ name }) => name))}.` : '';
    throw new PitwallError('usage', `Say where to delete it, with --on NAME or --on all.${where}`);
  }
  const isAll = (name: string): boolean => name.toLowerCase() === 'all';
  const named = new Set(names?.flatMap((name) => (isAll(name) ? [] : findMember(machines, name))) ?? machines);
  const deletions = [...named].map((machine) => ({ machine, change: deletionFor(machine, order) }));
  const skipped: SyncReply['skipped'] = [];
  for (const machine of names?.some(isAll) ? holders.filter((one) => !one.excluded && !named.has(one)) : []) {
    try {
      deletions.push({ machine, change: deletionFor(machine, order) });
    } catch (error) {
      if (!(error instanceof PitwallError)) throw error;
      skipped.push({ machine: machine.name, model: order.model, reason: error.message });
    }
  }
  if (deletions.length + skipped.length > 0) return { deletions, skipped };
  throw new PitwallError('not_found', `No included machine has "${model}". \`pitwall models\` shows what they have.`);
}
