// Sets a stored sweep against what its engines served.
import type { RunExport } from '../../src/core/api.ts';

export interface Truth {
  osl: number;
  concurrency: readonly number[];
  /** In each point. */
  requests: number;
  /** By lane, the replies that its engine began. */
  served: readonly (readonly string[])[];
  killedLane: number | null;
}

/** Counts of results, but for `doubled`, which also counts requests. */
export interface Damage {
  kept: number;
  /** Rightly: their agent died before it had written them, or the hub before it had ordered them. */
  failed: number;
  lost: number;
  doubled: number;
}

export function audit({ results, requests }: RunExport, truth: Truth): Damage {
  const damage = { kept: 0, failed: 0, lost: 0, doubled: 0 };
  const points = truth.concurrency.length;
  for (const [lane, all] of truth.served.entries()) {
    // Other lengths are Pitwall's own questions, such as how long a prompt is.
    const served = all.filter((text) => text.trim().split(' ').length === truth.osl);
    // An agent begins a point only once the last is on its disk. One that lives has to finish, if it ever began.
    const begun = Math.ceil(served.length / truth.requests);
    const owed = lane === truth.killedLane ? begun - 1 : begun > 0 || truth.killedLane !== null ? points : 0;
    damage.doubled += Math.max(0, served.length - points * truth.requests);
    for (const [at, users] of truth.concurrency.entries()) {
      const [result, ...twins] = results.filter((one) => one.lane === lane && one.concurrency === users);
      const texts = requests.filter(({ result_id }) => result_id === result?.id).map(({ output }) => output);
      const wanted = served.slice(at * truth.requests, (at + 1) * truth.requests);
      const isWhole = wanted.length === truth.requests && wanted.every((text) => texts.includes(text));
      damage.doubled += twins.length + Math.max(0, texts.length - truth.requests);
      if (result?.status === 'ok' && isWhole) damage.kept++;
      else if (result?.status === 'failed' && at >= owed) damage.failed++;
      else damage.lost++;
    }
  }
  return damage;
}
