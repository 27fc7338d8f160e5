// `pitwall compare last-good B`.
import type { AnyRunWithResults } from '../core/api.ts';
import type { CompareOptions } from '../core/compare/comparison.ts';
import { judgeNight, type Night, planKeyOf } from '../core/compare/last-good.ts';
import { PitwallError } from '../core/errors.ts';
import type { HubClient } from '../services/hub-client/find.ts';
import { hubLastGood, markGoodOnHub } from '../services/hub-client/good-runs.ts';
import { hubRun } from '../services/hub-client/store.ts';
import { runToCompare } from '../services/runs/read-runs.ts';
import { lastGoodRun, markGood } from '../store/good-runs.ts';
import { withStoreBriefly } from './with-store.ts';

export interface Recording {
  /** Record B as good if it is. */
  record?: boolean;
  /** Record it whatever the verdict. */
  accept?: boolean;
}

async function lastGoodFor({ run }: AnyRunWithResults, hub: HubClient | null): Promise<AnyRunWithResults | null> {
  const [plan, before] = [planKeyOf(run), run.started_at ?? ''];
  if (hub) {
    const id = await hubLastGood(hub, plan, before);
    return id === null ? null : hubRun(hub, id);
  }
  return withStoreBriefly(async (store) => {
    const id = await lastGoodRun(store, plan, before);
    return id === null ? null : runToCompare(store, id);
  });
}

async function mark(id: string, hub: HubClient | null): Promise<void> {
  try {
    await (hub ? markGoodOnHub(hub, id) : withStoreBriefly((store) => markGood(store, id)));
  } catch (error) {
    if (!(error instanceof PitwallError) || error.code !== 'not_found') throw error;
    const problem = `Run ${id} is not in ${hub ? "the hub's" : 'this'} store, so it cannot be recorded as good.`;
    throw new PitwallError('not_found', `${problem} \`pitwall import\` its file first.`);
  }
}

function recordingNote({ a, last_good }: Night, { record, accept }: Recording): string {
  if (last_good.is_good && (record || accept)) return 'B is recorded as good, so later runs are judged against it.';
  if (accept) return 'B was accepted, so it passes and later runs are judged against it.';
  if (last_good.is_good) return 'B is not recorded as good. --record does that.';
  return `${a ? 'A stays the last good run' : 'B is not recorded as good'}. If B is as it should be, add --accept.`;
}

export async function againstLastGood(
  b: AnyRunWithResults,
  hub: HubClient | null,
  options: CompareOptions & Recording,
): Promise<Night & { last_good: { recorded: boolean } }> {
  const night = judgeNight(await lastGoodFor(b, hub), b, options);
  const recorded = Boolean(options.accept || (options.record && night.last_good.is_good));
  if (recorded) await mark(b.run.id, hub);
  return {
    ...night,
    notes: [...night.notes, recordingNote(night, options)],
    last_good: { ...night.last_good, recorded },
  };
}
