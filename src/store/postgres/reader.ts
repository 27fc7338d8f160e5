// Chooses the server for a read. A replica answers only what it would answer as the primary does.
import { setTimeout as sleep } from 'node:timers/promises';
import { Outage } from '../outage.ts';
import type { Link, Server } from './server.ts';

/** Every change to these tables changes the revision, but for a run's heartbeat. */
const VOUCHED_FOR = new Set([
  ...'attachments baselines configs imports machines registry requests results runs settings sources'.split(' '),
  ...['pitwall_days', 'pitwall_tallies', 'pitwall_unsettled'],
]);

/** How long a replica that has failed is left alone. */
const REST_MS = 5000;

/** How long a token's check waits for a replica to replay what it has received. */
const REPLAY_MS = 2000;

function isVouchedFor(sql: string): boolean {
  const tables = [...sql.matchAll(/\b(?:from|join) ([^\s()]+)/g)].map(([, name]) => name?.replaceAll('"', '') ?? '');
  return tables.length > 0 && tables.every((name) => VOUCHED_FOR.has(name)) && !sql.includes('"heartbeat_at"');
}

async function revisionAt(link: Link): Promise<string | undefined> {
  return (await link.run<{ value: string }>('select value::text from revision')).rows[0]?.value;
}

/** True of a primary. A standby must be connected to its own, and have replayed all that it had received when asked. */
async function isCaughtUp(link: Link): Promise<boolean> {
  const state = `select pg_last_wal_receive_lsn()::text as received, pg_is_in_recovery() as is_standby,
    exists (select from pg_stat_wal_receiver) as is_streaming`;
  const [{ received, is_standby, is_streaming }] = (await link.run(state)).rows;
  if (!is_standby) return true;
  for (const deadline = performance.now() + REPLAY_MS; is_streaming && performance.now() < deadline; await sleep(20)) {
    if ((await link.run('select where pg_last_wal_replay_lsn() >= $1', [received])).rowCount === 1) return true;
  }
  return false;
}

export class Reader {
  readonly #primary: Server;
  readonly #replica: Server | null;
  readonly #mayBeStandby: boolean;
  /** By connection, since one address may lead to several replicas. */
  readonly #reached = new WeakMap<object, string | undefined>();
  #restsUntil = 0;

  constructor(primary: Server, replica: Server | null, mayBeStandby: boolean) {
    this.#primary = primary;
    this.#replica = replica;
    this.#mayBeStandby = mayBeStandby;
  }

  #onPrimary<T>(work: (link: Link) => Promise<T>): Promise<T> {
    return this.#primary.persist(() => this.#primary.using(work));
  }

  /** Null unless the replica has all that the primary had when this was asked. */
  async #onReplica<T>(replica: Server, work: (link: Link) => Promise<T>): Promise<T | null> {
    const wanted = await this.#onPrimary(revisionAt);
    try {
      return await replica.using(async (link) => {
        if (this.#reached.get(link.client) !== wanted) this.#reached.set(link.client, await revisionAt(link));
        return this.#reached.get(link.client) === wanted ? work(link) : null;
      });
    } catch {
      this.#restsUntil = performance.now() + REST_MS;
      return null;
    }
  }

  async read<T>(sql: string, work: (link: Link) => Promise<T>): Promise<T> {
    // A standby that is behind may not have heard that a token was revoked.
    if (this.#mayBeStandby && sql.includes('from "tokens"') && !(await this.#onPrimary(isCaughtUp))) {
      const problem = `The replica at ${this.#primary.at} is behind its primary, so no token can be checked.`;
      throw new Outage(`${problem} Try again once it has caught up.`);
    }
    const replica = performance.now() >= this.#restsUntil ? this.#replica : null;
    return (replica && isVouchedFor(sql) ? await this.#onReplica(replica, work) : null) ?? this.#onPrimary(work);
  }
}
