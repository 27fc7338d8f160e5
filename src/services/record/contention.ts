// Who else was using the hardware that a result was measured on.
import type { RawResult } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { isAcrossFleet } from '../../core/run-spec.ts';
import { listSome } from '../../core/text.ts';
import { hostOf, THIS_HOST } from '../../machine/hosts.ts';
import { type AssignedLane, type Part, partsOfRun } from '../../store/assignments.ts';
import { failAbandonedRuns } from '../../store/heartbeat.ts';
import { overlappingRuns } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';

/** For each lane that was started, the host that its engine is on. */
async function engineHostsOf(store: Store, run: Run): Promise<Map<number, string>> {
  if (isAcrossFleet(run.spec)) {
    const lanes = (await partsOfRun(store, run.id)).flatMap((part) => part.lanes);
    return new Map(lanes.map(({ lane, host, engine_host }) => [lane, engine_host ?? host]));
  }
  const hosts = await Promise.all(run.spec.lanes.map(({ engine }) => hostOf(engine)));
  return new Map(hosts.map((host, lane) => [lane, host === THIS_HOST ? run.machine.id : host]));
}

/** The hub runs one job at a time, but a terminal beside it can start another on the same hardware. */
export async function withContention(
  store: Store,
  run: Run,
  result: RawResult,
  since: string,
  until: string,
): Promise<RawResult> {
  if (result.status !== 'ok') return result;
  await failAbandonedRuns(store);
  for (const rival of await overlappingRuns(store, run, since, until)) {
    const host = (await engineHostsOf(store, run)).get(result.lane);
    if (![...(await engineHostsOf(store, rival)).values()].includes(host as string)) continue;
    const message = `Run ${rival.id} was using the same machine, which slows both. Run this again by itself.`;
    // The meter may have seen the same run, but only as a busy program.
    const others = result.flags.filter(({ code }) => code !== 'busy_machine');
    return { ...result, flags: [...others, { code: 'busy_machine', message }] };
  }
  return result;
}

/** Energy and a device's memory are read for the whole of it, so they are not one lane's when it is shared. */
export function withoutSharedReadings(result: RawResult): RawResult {
  const { energy_j, mean_power_w, measured_j_per_token, measured_j_per_output_token, ...rest } = result.metrics;
  if (result.metered?.memory === 'process')
    return { ...result, metrics: rest, metered: { ...result.metered, energy: null } };
  const { peak_memory_bytes, ...metrics } = rest;
  return { ...result, metrics, metered: null };
}

/**
 * Lanes of one agent take turns, but two agents run at once wherever they are. A lane that had ended before `from`,
 * when this result's measuring began, took nothing from it.
 */
export function withSharedHost(result: RawResult, { spec }: Run, parts: readonly Part[], from: number): RawResult {
  const isOwn = ({ lane }: AssignedLane): boolean => lane === result.lane;
  const own = parts.flatMap(({ lanes }) => lanes).find(isOwn);
  if (result.status !== 'ok' || !own) return result;
  const others = parts
    .flatMap(({ lanes }) => (lanes.some(isOwn) ? [] : lanes))
    .filter(({ until }) => until === undefined || until > from);
  const engineOf = ({ lane }: AssignedLane): string | undefined => spec.lanes[lane]?.engine;
  // An engine may be on one agent's own host, and reached from another by the same address.
  const sharesEngine = (other: AssignedLane): boolean =>
    (own.engine_host !== null && other.engine_host === own.engine_host) ||
    ((own.engine_host ?? other.engine_host) !== null && engineOf(other) === engineOf(own));
  const sharers = others.filter((other) => other.host === own.host || sharesEngine(other));
  if (sharers.length === 0) return result;
  const names = listSome([...new Set(sharers.map(({ lane }) => spec.lanes[lane]?.machine ?? ''))], 4);
  const what = sharers.some(({ host }) => host === own.host) ? 'the same host' : "the same engine's host";
  const message =
    `It ran at the same time as ${names}, on ${what}, so each had only part of it, and no energy is given. ` +
    'To measure the hardware, run one of them at a time.';
  return { ...withoutSharedReadings(result), flags: [...result.flags, { code: 'shared_host', message }] };
}
