// Which machine's results may be set against which. A machine is known by its id, since names are changed and reused.
import { isLoopback } from '../address.ts';
import type { AnyRunWithResults } from '../api.ts';
import { plural } from '../format.ts';
import type { Machine } from '../machine.ts';
import { fold } from '../registry/fold.ts';
import type { Result } from '../result.ts';
import type { AnyRun } from '../run.ts';
import { isAcrossFleet, machineOfLane } from '../run-spec.ts';
import { nodeOf } from '../telemetry/whose.ts';
import { listSome } from '../text.ts';

/** The machine whose lane a result is. Another tool gives only a name, and a member that never connected has no id. */
export interface Entrant {
  id: string | null;
  name: string | null;
  /** What it is made of, where Pitwall inspected it. */
  hardware?: string;
  /** Slurm chose it, and not the user. */
  isNode?: boolean;
}

/** Nodes of one kind have the same. */
export function hardwareOf({ cpu, arch, cores, gpus }: Machine): string {
  const names = (gpus ?? [])
    .filter(({ hidden }) => !hidden)
    .map(({ name, mig }) => [name, ...mig.map(({ profile }) => profile)].join(' '))
    .sort();
  const cards = [...new Set(names)].map((name) => `${names.filter((one) => one === name).length} × ${name}`);
  return [...cards, `${plural(cores, 'thread')} of ${cpu ?? arch}`].join(' and ');
}

export function entrantOf(run: AnyRun, result: Result): Entrant {
  if (run.spec === null) return { id: result.machine_id, name: result.machine };
  const { machine: name, engine = '' } = run.spec.lanes[result.lane] ?? {};
  const isElsewhere =
    name === undefined && result.machine_id === null && URL.canParse(engine) && !isLoopback(new URL(engine).hostname);
  if (isElsewhere) return { id: null, name: result.machine };
  const node = nodeOf(run, result);
  if (node) return { id: result.machine_id, name: result.machine, hardware: hardwareOf(node), isNode: true };
  const machine = machineOfLane(run, result.lane);
  const entrant = { id: machine?.id ?? null, name: name ?? machine?.name ?? null };
  // Such as a task that never reached a node, which is not the submitting machine's either.
  if (run.spec.kind === 'plan' && result.machine_id !== entrant.id) return entrant;
  return machine ? { ...entrant, hardware: hardwareOf(machine) } : entrant;
}

/** Any node will do for a nightly run, but one of another kind is no change in what was measured. */
export function unlikeNodes(a: Entrant, b: Entrant): string | null {
  if (!(a.isNode || b.isNode) || !a.hardware || !b.hardware || a.hardware === b.hardware) return null;
  return (
    `It ran on unlike hardware: ${a.name} (${a.hardware}) in A, and ${b.name} (${b.hardware}) in B. ` +
    'Keep the plan to one kind of node, with `constraint`, `gpus` or `nodelist` in its `slurm` section.'
  );
}

export function isSameMachine(a: Entrant, b: Entrant): boolean {
  return a.id !== null && b.id !== null ? a.id === b.id : fold(a.name ?? '') === fold(b.name ?? '');
}

function entrantsOf({ run, results }: AnyRunWithResults): Entrant[] {
  const all = results.map((result) => entrantOf(run, result));
  return [...new Map(all.map((one) => [one.id ?? one.name, one])).values()];
}

const isOfFleet = ({ run }: AnyRunWithResults): boolean => run.spec !== null && isAcrossFleet(run.spec);

/** By its spec, since a run that is still going has no results for some. */
export function hasSeveralMachines(one: AnyRunWithResults): boolean {
  const names =
    one.run.spec?.lanes.map(({ machine }) => machine) ?? one.results.flatMap(({ machine }) => machine ?? []);
  return new Set(names).size > 1;
}

/**
 * Whether a result pairs only with its own machine's. Two runs of one machine each are set side by side when the user
 * names both, but a baseline was pinned with no thought of which machine would run next.
 */
export function keepsToMachines(a: AnyRunWithResults, b: AnyRunWithResults, isPinned: boolean): boolean {
  return [a, b].some((one) => hasSeveralMachines(one) || (isPinned && isOfFleet(one)));
}

/** What the names of a fleet's machines would otherwise hide. */
export function machineNotes(a: AnyRunWithResults, b: AnyRunWithResults, isKept: boolean): string[] {
  if (!isKept && !isOfFleet(a) && !isOfFleet(b)) return [];
  const [before, after] = [entrantsOf(a), entrantsOf(b)];
  const notes = before.flatMap((one) => {
    const own = after.find((other) => isSameMachine(one, other));
    if (own) return own.name === one.name ? [] : `${one.name} in A is the machine that B calls ${own.name}.`;
    return after.some(({ name }) => name === one.name) ? `${one.name} in B is another machine than in A.` : [];
  });
  const areStrangers = after.length > 0 && !before.some((one) => after.some((other) => isSameMachine(one, other)));
  if (!isKept || !areStrangers || before.length === 0) return notes;
  const names = (some: Entrant[]): string =>
    listSome(
      some.map(({ name }) => name ?? 'an unnamed machine'),
      4,
    );
  return [...notes, `A ran on ${names(before)}, and B on ${names(after)}. Each machine is compared only with itself.`];
}
