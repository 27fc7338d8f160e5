// Whether a plan continues its last run or starts another.
import { PitwallError } from '../../core/errors.ts';
import type { Machine } from '../../core/machine.ts';
import type { Result } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import type { PlanSpec } from '../../core/spec.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { failAbandonedRuns } from '../../store/heartbeat.ts';
import { latestPlanRun, type PlanRun, setLatestPlanRun } from '../../store/plans.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { reopenRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { beginRun, type RunOf } from '../record/record-run.ts';

const HOUR_MS = 3_600_000;

/** Under a day, so that a nightly plan with an entry that always fails still measures the others every night. */
const RETRY_HOURS = 12;

/** Figures that are further apart than this were hardly taken on the same set-up. */
const RESUME_DAYS = 7;

export interface Standing {
  /** The unfinished run to continue, and its results of every status. */
  resumes: Run | null;
  stored: Result[];
  /** An unfinished run that is not continued, and why. */
  passedOver: { run: Run; why: string } | null;
}

const labelsOf = (spec: PlanSpec): string => JSON.stringify([spec, ...spec.sweeps].map(({ label }) => label));

function reasonAgainst({ run, sweptAt }: PlanRun, spec: PlanSpec): string | null {
  const hoursSince = (time: string): number => (Date.now() - Date.parse(time)) / HOUR_MS;
  if (labelsOf(run.spec as PlanSpec) !== labelsOf(spec)) return 'it has other labels';
  if (run.pitwall_version !== pitwallVersion()) return `it was measured by Pitwall ${run.pitwall_version}`;
  if (sweptAt !== null && hoursSince(sweptAt) > RETRY_HOURS) {
    return `it went through the whole plan more than ${RETRY_HOURS} hours ago`;
  }
  return hoursSince(run.started_at) > RESUME_DAYS * 24 ? `it began more than ${RESUME_DAYS} days ago` : null;
}

async function standingOf(store: Store, spec: PlanSpec, latest: PlanRun | null, fresh: boolean): Promise<Standing> {
  if (latest === null || latest.run.status === 'ok') return { resumes: null, stored: [], passedOver: null };
  const { run } = latest;
  const why = fresh ? '--fresh was given' : reasonAgainst(latest, spec);
  if (why !== null) return { resumes: null, stored: [], passedOver: { run, why } };
  return { resumes: run, stored: await resultsOfRuns(store, [run.id]), passedOver: null };
}

/** What `claimRun` would find, without claiming anything. */
export async function previewRun(
  store: Store,
  spec: PlanSpec,
  place: Pick<Machine, 'id'>,
  fresh: boolean,
): Promise<Standing> {
  await failAbandonedRuns(store);
  return standingOf(store, spec, await latestPlanRun(store, spec.digest, place.id), fresh);
}

export interface Claim extends Standing {
  run: RunOf<PlanSpec>;
  /** The plan's last run was killed, and so did not see its server off. */
  wasKilled: boolean;
}

/** Where a plan is measured, and how a run is made that place's again. */
interface Place {
  id: string;
  reopen(store: Store, run: Run): Promise<void>;
}

/** Marks the plan's unfinished run, or a new one, as running. Call it in a transaction, so that only one of two can. */
export async function claimIn(
  store: Store,
  spec: PlanSpec,
  machine: Machine,
  fresh: boolean,
  place: Place,
): Promise<Claim> {
  const latest = await latestPlanRun(store, spec.digest, place.id);
  if (latest?.run.status === 'running') {
    throw new PitwallError('busy', `This plan is already running, as run ${latest.run.id}. Wait for it, or stop it.`);
  }
  const standing = await standingOf(store, spec, latest, fresh);
  const wasKilled = latest?.run.ended_at === null;
  if (standing.resumes) {
    const run: RunOf<PlanSpec> = { ...standing.resumes, status: 'running', error: null, ended_at: null, spec };
    await place.reopen(store, run);
    return { ...standing, run, wasKilled };
  }
  const run = await beginRun(store, spec, machine);
  await setLatestPlanRun(store, spec.digest, run, place.id);
  return { ...standing, run, wasKilled };
}

/** For this process, on this machine. */
export async function claimRun(outer: Store, spec: PlanSpec, machine: Machine, fresh: boolean): Promise<Claim> {
  await failAbandonedRuns(outer);
  return outer
    .transaction()
    .execute((store) => claimIn(store, spec, machine, fresh, { id: machine.id, reopen: reopenRun }));
}
