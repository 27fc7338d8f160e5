// Imports one of bench-race's configuration files. Nothing that a file names is dialled or downloaded.
import { PitwallError } from '../../core/errors.ts';
import { fold, type Registry } from '../../core/registry/registry.ts';
import { oneLine } from '../../core/text.ts';
import type { Input } from '../../ingest/input.ts';
import { Tally } from '../../ingest/tally.ts';
import { describeMachine } from '../../machine/machine.ts';
import type { Journal } from '../../store/imports/journal.ts';
import { copySetup } from '../../store/imports/setup.ts';
import { type ConfigKind, STATE_FILE, treeOf } from './files.ts';
import { MachineKeeper } from './keep-machines.ts';
import { keepCheckpoint, keepModel } from './keep-models.ts';
import { type ListedMachine, readMachines, readState } from './read-machines.ts';
import { readCheckpoints, readPolicy } from './read-models.ts';
import { Reading } from './reading.ts';

/** Stores what has been read, inside the file's transaction. */
type Keep = (journal: Journal) => Promise<void>;

interface Context {
  input: Input;
  reading: Reading;
  tally: Tally;
  registry: Registry;
}

/** An entry that the store refuses has changed nothing, and the others are still taken. */
async function eachOf<T extends { row: number }>(
  reading: Reading,
  entries: T[],
  keep: (entry: T) => Promise<unknown>,
): Promise<void> {
  for (const entry of entries) await keep(entry).catch((error: unknown) => reading.reject(entry.row, error));
}

function account(tally: Tally, { unused, rejected }: Reading): void {
  tally.setup.without_effect.push(...unused);
  for (const rejection of rejected.toSorted((a, b) => (a.row ?? 0) - (b.row ?? 0))) tally.reject(rejection);
}

/** bench-race goes on without a state that it cannot read, and so does this. */
async function withState({ input, tally }: Context, machines: ListedMachine[]): Promise<ListedMachine[]> {
  const file = input.sibling(STATE_FILE);
  if (!file) return machines;
  const reading = new Reading(file.name);
  const states = await treeOf(file)
    .then((tree) => readState(reading, tree))
    .catch((error: unknown) => {
      if (!(error instanceof PitwallError)) throw error;
      tally.reject({ file: file.name, row: null, reason: error.message });
      return [];
    });
  account(tally, reading);
  const byName = new Map(states.map(({ name, settings }) => [fold(name), settings]));
  return machines.map((one) => ({ ...one, settings: { ...one.settings, ...byName.get(fold(one.name)) } }));
}

async function keepingMachines(context: Context, machines: ListedMachine[], mayAdd: boolean): Promise<Keep> {
  const { input, reading, tally, registry } = context;
  const own = await describeMachine();
  return async (journal) => {
    const keeper = await MachineKeeper.open(journal, own, registry);
    await eachOf(reading, machines, async (listed) => {
      const kept = await keeper.keep(listed, mayAdd);
      if (kept) return tally.setup.machines.push(kept);
      const reason = `There is no machine ${oneLine(listed.name, 60)}. Import machines.yaml, which reads this file too.`;
      return tally.skipped.push({ file: input.name, reason });
    });
  };
}

async function read(kind: ConfigKind, context: Context): Promise<Keep> {
  const { input, reading, tally } = context;
  const tree = await treeOf(input);
  if (kind === 'state') return keepingMachines(context, readState(reading, tree), false);
  if (kind === 'machines') return keepingMachines(context, await withState(context, readMachines(reading, tree)), true);
  if (kind === 'policy') {
    const models = readPolicy(reading, tree);
    return (journal) =>
      eachOf(reading, models, async ({ name }) =>
        tally.setup.models.push({ name, status: await keepModel(journal, name) }),
      );
  }
  const checkpoints = readCheckpoints(reading, tree);
  return (journal) =>
    eachOf(reading, checkpoints, async ({ row: _, ...listed }) => {
      const { filename, label, sha256 } = listed;
      tally.setup.checkpoints.push({ filename, label, sha256, status: await keepCheckpoint(journal, listed) });
    });
}

/** The file is read before `writing` locks the store. */
export async function importConfig(
  kind: ConfigKind,
  input: Input,
  registry: Registry,
  writing: (work: Keep) => Promise<void>,
): Promise<Tally> {
  const tally = new Tally();
  if (kind === 'agent') {
    tally.note(
      `${input.name} is an agent's own, and stays on its machine. Run \`pitwall agent --config\` with it there.`,
    );
  } else {
    const reading = new Reading(input.name);
    const keep = await read(kind, { input, reading, tally, registry });
    await writing(async (journal) => {
      if (journal.base) await copySetup(journal.base, journal.store);
      await keep(journal);
    });
    account(tally, reading);
    const said = [...Object.values(tally.setup), tally.rejected, tally.skipped];
    if (said.every((list) => list.length === 0)) tally.note(`${input.name} lists nothing.`);
  }
  return tally;
}
