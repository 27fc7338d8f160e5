import type { RunCounts } from '../../core/api.ts';
import { isCachedImage } from '../../core/compare/excuses.ts';
import { laneNamesOf, runTitle } from '../../core/lane-names.ts';
import { groupBy } from '../../core/lists.ts';
import type { Result } from '../../core/result.ts';
import type { AnyRun, Run } from '../../core/run.ts';
import { isAcrossFleet, isTimed } from '../../core/run-spec.ts';
import { workOf } from '../../core/timed-work.ts';
import { PACES } from '../../core/verdicts/timed-standings.ts';
import { countsOfRuns, namesOfRuns } from '../../store/run-contents.ts';
import { importedAmong, listAnyRuns } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { subjectOf } from './imported-runs.ts';
import { withResults } from './read-runs.ts';

export interface ListedRun {
  run: AnyRun;
  /** From any source, another Pitwall included. */
  imported: boolean;
  counts: RunCounts;
  /** What it measured, in a line. */
  lanes: string;
  /** In tokens a second, or in its unit of `PACES`. Another tool's run may mix any models, and has none. */
  best: number | null;
}

type Gist = Pick<ListedRun, 'lanes' | 'best'>;

function lanesOf({ spec }: Run, names: string[]): string {
  const lanes = isAcrossFleet(spec) ? runTitle(spec, names) : names.join(', ');
  return spec.kind === 'image' ? `${lanes}, ${workOf({ kind: spec.kind, setup: spec })}` : lanes;
}

function ofMeasured(run: Run, results: Result[]): Gist {
  const { spec } = run;
  const metric = isTimed(spec) ? PACES[spec.kind].metric : spec.kind === 'race' ? 'mean_intvty' : 'output_throughput';
  // The list shows no flags, so a cache's pace would pass for the machine's.
  const speeds = results.flatMap((result) => (isCachedImage(result) ? [] : (result.metrics[metric] ?? [])));
  return {
    lanes: lanesOf(run, laneNamesOf(spec, results)),
    best: speeds.length > 0 ? Math.max(...speeds) : null,
  };
}

/** Every run, newest first. Only the results of measured runs are read. */
export async function listEveryRun(store: Store): Promise<ListedRun[]> {
  const listed: ListedRun[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await listAnyRuns(store, { limit: 500, cursor });
    const ids = (runs: AnyRun[]): string[] => runs.map(({ id }) => id);
    const counts = await countsOfRuns(store, ids(items));
    const imported = await importedAmong(store, ids(items));
    const gists = new Map<string, Gist>();
    for await (const some of withResults(
      store,
      items.filter((run): run is Run => run.spec !== null),
    )) {
      for (const { run, results } of some) gists.set(run.id, ofMeasured(run, results));
    }
    const names = groupBy(await namesOfRuns(store, ids(items.filter(({ spec }) => !spec))), ({ run_id }) => run_id);
    for (const run of items) {
      const gist = gists.get(run.id) ?? { lanes: subjectOf(names.get(run.id) ?? []), best: null };
      listed.push({ run, imported: imported.has(run.id), counts: counts.get(run.id) as RunCounts, ...gist });
    }
    cursor = next ?? undefined;
  } while (cursor);
  return listed;
}
