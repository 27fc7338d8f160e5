// Counts each published job once, though a run's stats may have come from its artifact, a dump and the API.
import { groupBy } from '../../lists.ts';
import { sum } from '../../stats.ts';
import { added } from './periods.ts';
import type { Count } from './schema.ts';

/** One attachment. Its `key` is the GPU that its name resolves to. */
export interface Stats extends Count {
  /** As written, which may be a cluster's. */
  name: string;
  run_id: string | null;
  format: string;
  /** The API's rows name no run. `elsewhere` is a run of another repository, which the API does not count. */
  from: 'api' | 'elsewhere' | 'run';
}

const jobsIn = (all: readonly Count[]): number => sum(all.map(({ total }) => total));

const fullest = (rivals: Iterable<Stats[]>): Stats[] => [...rivals].reduce((a, b) => (jobsIn(b) > jobsIn(a) ? b : a));

/** Of one GPU in one run. Its clusters add up, but two accounts of a cluster, or of the run, do not. */
function ofRun(all: Stats[]): Stats[] {
  const accounts = [...groupBy(all, ({ format }) => format).values()].map((account) =>
    [...groupBy(account, ({ name }) => name).values()].flatMap((rivals) => fullest(rivals.map((one) => [one]))),
  );
  return fullest(accounts);
}

/** Of one GPU on one day. Attempts change a run's counts, so the API's rows cannot be matched to runs one by one. */
function ofDay(all: Stats[]): Stats[] {
  const those = (wanted: Stats['from']): Stats[] => all.filter(({ from }) => from === wanted);
  return [...fullest([those('api'), those('run')]), ...those('elsewhere')];
}

const figuresOf = ({ name, successes, total }: Stats): string => `${name} ${successes}/${total}`;

function ofGpu(all: Stats[]): Stats[] {
  const named = all.filter(({ run_id }) => run_id !== null);
  const known = new Set(named.map(figuresOf));
  const nameless = all.filter((one) => one.run_id === null && (one.from === 'api' || !known.has(figuresOf(one))));
  const runs = [...groupBy(named, ({ run_id }) => run_id ?? '').values()].flatMap(ofRun);
  // A run of no known day may be any of the API's.
  const hasApi = all.some(({ from, total }) => from === 'api' && total > 0);
  const placed = [...runs, ...nameless].filter(({ from, date }) => !(hasApi && from === 'run' && date === null));
  return [...groupBy(placed, ({ date }) => date ?? '').values()].flatMap(ofDay);
}

export const withoutRepeats = (all: readonly Stats[]): Stats[] =>
  [...groupBy(all, ({ key }) => key).values()].flatMap(ofGpu);

/** By GPU and day, with how many jobs that leaves out. */
export function countedOnce(all: readonly Stats[]): { counts: Count[]; repeated: number } {
  const kept = withoutRepeats(all);
  return { counts: added(kept), repeated: jobsIn(all) - jobsIn(kept) };
}
