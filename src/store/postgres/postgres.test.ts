// What is particular to PostgreSQL. The `postgres` project runs the store's other tests on it.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { sql } from 'kysely';
import { beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { makeCertificate } from '../../../test/support/certificate.ts';
import { jobRow } from '../../../test/support/finding.ts';
import { latch } from '../../../test/support/fleet-runs.ts';
import { folderOf } from '../../../test/support/importing.ts';
import { MACHINE } from '../../../test/support/jobs.ts';
import { findPart } from '../../../test/support/parts.ts';
import { startPostgres } from '../../../test/support/postgres.ts';
import { PASSWORD, type PostgresServer, query } from '../../../test/support/postgres-server.ts';
import { aRecord, aResult, SPEC, stored } from '../../../test/support/records.ts';
import { startRelay } from '../../../test/support/relay.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { ownMark } from '../../machine/processes.ts';
import { runImport } from '../../services/import.ts';
import { beginRun, recordRun } from '../../services/record/record-run.ts';
import { failAbandonedRuns, touchRun } from '../heartbeat.ts';
import { locationOf } from '../location.ts';
import { openAt } from '../open.ts';
import { streamRequests } from '../requests.ts';
import { listResults, resultsOfRuns, saveResult } from '../results.ts';
import { addedSince, markOf, revisionOf } from '../revision.ts';
import { findRun } from '../runs.ts';
import type { Store } from '../schema.ts';
import { readSetting, writeSetting } from '../settings.ts';
import { createToken, findToken, revokeToken, statusOf } from '../tokens.ts';
import { received, sent } from './values.ts';

const [postgres, openssl] = [findPart('postgres'), findPart('openssl')];
let server: PostgresServer;
let schemas = 0;

const newUrl = () => `${server.url}?schema=s${++schemas}`;

async function open(url: string, env: object = { DATABASE_URL: url }) {
  const store = await openAt(locationOf('', { ...env }));
  onTestFinished(() => store.destroy());
  return store;
}

const importInto = (store: Store, source: string, onCount?: (rows: number) => void) =>
  runImport(store, {
    sources: [source],
    flags: {},
    dryRun: false,
    signal: AbortSignal.any([]),
    onProgress() {},
    onCount,
  });

const rowsFile = (count: number) => folderOf({ 'rows.json': Array.from({ length: count }, (_, at) => jobRow(at + 1)) });
const countOf = async (store: Store) => (await store.selectFrom('results').select('id').execute()).length;

/** Two points, of which the second has two records. `between` comes before that one. */
async function recordTwo(store: Store, between: () => unknown) {
  const run = await beginRun(store, SPEC, MACHINE);
  return recordRun(run, {
    ...{ store, signal: AbortSignal.any([]), onEvent() {} },
    async execute(_, emit) {
      await emit({ type: 'result', result: aResult({ run_id: run.id, id: 'a'.repeat(16), concurrency: 1 }) });
      await between();
      await emit({
        type: 'records',
        lane: 0,
        records: stored([aRecord({ output: 'one' }), aRecord({ output: 'two' })])
          .flat()
          .reverse(),
      });
      await emit({ type: 'result', result: aResult({ run_id: run.id, id: 'b'.repeat(16), concurrency: 2 }) });
    },
  });
}

async function outputsOf(store: Store, id: string) {
  const outputs: string[] = [];
  for await (const { output } of streamRequests(store, await resultsOfRuns(store, [id]))) outputs.push(output);
  return outputs;
}

it('sends any text without a NUL, in its own order, and reads it back', () => {
  const text = fc.string({ unit: fc.constantFrom('\0', '\u0001', '\u0002', 'a') });
  fc.assert(
    fc.property(text, text, (a, b) => {
      const [first, second] = [sent(a) as string, sent(b) as string];
      expect([first.includes('\0'), received(first), first < second]).toEqual([false, a, a < b]);
    }),
  );
});

describe.skipIf(!postgres)('PostgreSQL', () => {
  beforeAll(async () => {
    server = await startPostgres();
  });

  it('is migrated once by stores that open together, which store one import once', async () => {
    const [url, file] = [newUrl(), rowsFile(30)];
    const stores = await Promise.all([open(url), open(url), open(url)]);
    const reports = await Promise.all(stores.map((store) => importInto(store, file)));
    expect(reports.map((report) => [report.new, report.duplicate]).sort()).toEqual([
      [0, 30],
      [0, 30],
      [30, 0],
    ]);
    expect(await stores[0].selectFrom('imports').select('added').execute()).toEqual([{ added: 30 }]);
  });

  it('holds what SQLite would, and sorts it alike', async () => {
    const store = await open(newUrl());
    const run = await beginRun(store, SPEC, MACHINE);
    const fields = { run_id: run.id, label: 'a\0\u0001b', isl: 2 ** 40, rate: 0.1 + 0.2 };
    for (const [id, concurrency] of Object.entries({ a: 1, B: null, _: 2 })) {
      await saveResult(store, aResult({ ...fields, id, concurrency }), []);
    }
    expect((await listResults(store, {}, 9)).items).toMatchObject([...'B_a'].map((id) => ({ ...fields, id })));
    expect((await resultsOfRuns(store, [run.id])).map(({ id }) => id)).toEqual([...'Ba_']);
  });

  it('revises for a change from psql, but not for a statement that changes nothing, and knows what is new', async () => {
    const store = await open(newUrl());
    const run = await beginRun(store, SPEC, MACHINE);
    await saveResult(store, aResult({ id: 'old', run_id: run.id }), []);
    const [revision, mark] = [await revisionOf(store), await markOf(store)];
    await store.deleteFrom('results').where('id', '=', 'none').execute();
    expect(await revisionOf(store)).toBe(revision);
    await saveResult(store, aResult({ id: 'new', run_id: run.id }), []);
    const added = store.selectFrom('results').select('id').where(addedSince(store, mark.last));
    expect([await added.execute(), (await markOf(store)).edits]).toEqual([[{ id: 'new' }], mark.edits]);
    await query(server.url, `delete from s${schemas}.runs`);
    expect((await markOf(store)).edits).not.toBe(mark.edits);
  });

  it('has writers take turns, those in psql too, while readers and heartbeats go on', async () => {
    const url = newUrl();
    const [store, other] = [await open(url), await open(url)];
    const [run, begun, done] = [await beginRun(store, SPEC, MACHINE), latch(), latch()];
    const long = store.transaction().execute(async (turn) => {
      begun.open();
      await done.opened;
      await writeSetting(turn, 'key', 'first');
    });
    await begun.opened;
    const writes = Array.from({ length: 20 }, (_, at) => writeSetting(other, 'key', at));
    const outsider = query(server.url, `update s${schemas}.runs set label = 'from psql'`);
    const waiting = "select from pg_locks where locktype = 'advisory' and not granted";
    await vi.waitUntil(async () => (await query(server.url, waiting)).length === 2, 30_000);
    await touchRun(other, run.id);
    expect(await readSetting(other, 'key')).toBeNull();
    done.open();
    await Promise.all([long, outsider, ...writes]);
    expect(await readSetting(store, 'key')).toBe(19);
  });

  it('fails a transaction whose caller went on after an error, with that error', async () => {
    const store = await open(newUrl());
    const careless = store.transaction().execute(async (turn) => {
      await writeSetting(turn, 'key', 1);
      await sql`select 'many'::bigint`.execute(turn).catch(() => {});
    });
    await expect(careless).rejects.toThrow(/cannot take one of the values/);
    expect(await readSetting(store, 'key')).toBeNull();
  });

  it("judges a run on another host by its heartbeat, even under this host's name", async () => {
    const store = await open(newUrl());
    const { id } = await beginRun(store, SPEC, MACHINE);
    const owner = JSON.stringify({ ...(await ownMark()), started: 'no process here', boot: 'another' });
    const statusAfter = async (heartbeat_at: string, silenceMs?: number) => {
      await store.updateTable('runs').set({ owner, heartbeat_at }).execute();
      await failAbandonedRuns(store, silenceMs);
      return (await findRun(store, id)).status;
    };
    expect(await statusAfter('9999-01-01T00:00:00.000Z', 0)).toBe('running');
    // The server has not been up for that long, so no heartbeat could have reached it.
    expect(await statusAfter('2020-01-01T00:00:00.000Z', 24 * 3600_000)).toBe('running');
    expect(await statusAfter('2020-01-01T00:00:00.000Z', 0)).toBe('failed');
  });

  it("leaves another program's tables as they were, whatever they are called", async () => {
    await query(server.url, 'create database theirs');
    const url = server.url.replace(/postgres$/, 'theirs');
    for (const table of ['configs', 'runs', 'results', 'revision', 'schema_migrations']) {
      await query(
        url,
        `create table ${table} (id serial primary key, value text); insert into ${table} default values`,
      );
    }
    const dump = async () => (await server.tool('pg_dump', '-N', 'pitwall', url)).replace(/^\\(un)?restrict .*$/gm, '');
    const before = await dump();
    await expect(open(`${url}?schema=public`)).rejects.toThrow(/another program's tables .*configs.* left untouched/);
    expect((await importInto(await open(url), rowsFile(3))).new).toBe(3);
    expect(await dump()).toBe(before);
  });

  it('says what is wrong with an address, and never its password', async () => {
    await query(server.url, "create database latin encoding 'LATIN1' template template0");
    await query(server.url, `create role nobody login password '${PASSWORD}'`);
    const faults = {
      [server.url.replace('@', 'x@')]: /refused the sign-in/,
      [server.url.replace(`:${PASSWORD}`, '')]: /wants a password/,
      [`${server.url}x`]: /has no such database/,
      [server.url.replace(/postgres$/, 'latin')]: /is in LATIN1/,
      [server.url.replace('pitwall:', 'nobody:')]: /denied this/,
      [`${server.url}?sslmode=require`]: /does not support SSL.*Check sslmode/,
      [`${server.url}?sslmode=always`]: /sslmode .* cannot be used/,
      [`${server.url}?sslmode=verify-ca`]: /needs sslrootcert/,
      [`${server.url}?sslmode=verify-full&sslrootcert=${server.folder}/none`]: /ENOENT.*Check sslmode and sslrootcert/,
      [`${server.url}?host=${server.folder}/none`]: /Cannot connect .* Check that it is running/,
    };
    for (const [url, expected] of Object.entries(faults)) {
      const { message, name } = await open(url).catch((error) => error);
      expect([name, message]).toEqual(['PitwallError', expect.stringMatching(expected)]);
      expect(message).not.toContain(PASSWORD);
    }
  });

  it.each(['before', 'after'] as const)(
    'stores everything once when a connection breaks %s a commit',
    async (moment) => {
      const relay = await startRelay(newUrl());
      const store = await open(relay.url);
      relay.cut(moment, '; commit');
      expect(await importInto(store, rowsFile(5))).toMatchObject({ new: 5, duplicate: 0, rejected: [] });
      expect(await store.selectFrom('imports').select('added').execute()).toEqual([{ added: 5 }]);
      expect(relay.isArmed()).toBe(false);
      const { run } = await recordTwo(store, () => relay.cut(moment, '; commit'));
      expect([run.status, relay.isArmed(), await countOf(store)]).toEqual(['ok', false, 7]);
      expect(await outputsOf(store, run.id)).toEqual(['one', 'two']);
    },
  );

  it('goes on with an import, and with a run, after the server has crashed', async () => {
    const store = await open(newUrl());
    let restart: Promise<void> | undefined;
    const crash = () => server.stop('immediate').then(() => server.start());
    const report = await importInto(store, rowsFile(3500), () => {
      restart ??= crash();
    });
    await restart;
    expect([report.new, await countOf(store)]).toEqual([3500, 3500]);
    const { run } = await recordTwo(store, async () => {
      await server.stop('immediate');
      restart = server.start();
    });
    await restart;
    expect([(await findRun(store, run.id)).status, await countOf(store)]).toEqual(['ok', 3502]);
  });

  it('keeps in the data folder a point for which the server has no room', async () => {
    const [store, home] = [await open(newUrl()), tempFolder()];
    vi.stubEnv('PITWALL_HOME', home);
    onTestFinished(() => void vi.unstubAllEnvs());
    const fill = sql`create function full_disk() returns trigger language plpgsql as $$ begin raise disk_full; end $$;
      create trigger full_disk before insert on requests execute function full_disk()`;
    const { run } = await recordTwo(store, () => fill.execute(store));
    const file = join(home, 'unsaved', readdirSync(join(home, 'unsaved'))[0] as string);
    expect(await findRun(store, run.id)).toMatchObject({ status: 'failed', error: run.error });
    expect(run.error).toMatch(/has a full disk .* Free some space/);
    expect(run.error).toContain(file);
    await expect(importInto(store, file)).rejects.toThrow(/has a full disk/);
    expect(await countOf(store)).toBe(1);
    await sql`drop function full_disk cascade`.execute(store);
    expect(await importInto(store, file)).toMatchObject({ new: 1, rejected: [] });
    expect([await countOf(store), await outputsOf(store, run.id)]).toEqual([2, ['one', 'two']]);
    expect(readFileSync(file, 'utf8')).not.toContain(PASSWORD);
  });

  it('reads from a replica only while that has all that the primary has', async () => {
    const url = newUrl();
    const writer = await open(url);
    await writeSetting(writer, 'key', 'old');
    const { token, secret } = await createToken(writer, { role: 'read' });
    const replica = await startPostgres({ replicaOf: server.port });
    const DATABASE_READONLY_URL = `${replica.url}?schema=s${schemas}`;
    const [store, viewer] = [
      await open('', { DATABASE_URL: url, DATABASE_READONLY_URL }),
      await open('', { DATABASE_READONLY_URL }),
    ];
    const asked = store.selectFrom('settings').select(['value', sql`pg_is_in_recovery()`.as('isReplica')]);
    expect(await asked.execute()).toEqual([{ value: '"old"', isReplica: true }]);
    await vi.waitUntil(() => findToken(viewer, secret).catch(() => null), 30_000);
    await expect(writeSetting(viewer, 'key', 'mine')).rejects.toThrow(/read-only, since only DATABASE_READONLY_URL/);
    await expect(writeSetting(await open(DATABASE_READONLY_URL), 'key', 'mine')).rejects.toThrow(/takes no writes/);

    await query(replica.url, 'select pg_wal_replay_pause()');
    await revokeToken(writer, token.id);
    expect((await findToken(store, secret))?.revoked_at).not.toBeNull();
    await writeSetting(writer, 'key', 'new');
    expect(await asked.execute()).toEqual([{ value: '"new"', isReplica: false }]);
    expect(await readSetting(viewer, 'key')).toBe('old');
    const hasMore = 'select where pg_last_wal_receive_lsn() > pg_last_wal_replay_lsn()';
    await vi.waitUntil(async () => (await query(replica.url, hasMore)).length > 0, 30_000);
    await expect(findToken(viewer, secret)).rejects.toThrow(/behind its primary/);

    await query(replica.url, 'select pg_wal_replay_resume()');
    await vi.waitUntil(async () => (await asked.executeTakeFirst())?.isReplica, 30_000);
    expect(statusOf((await findToken(viewer, secret)) ?? token)).toBe('revoked');
    await replica.stop();
    expect(await asked.execute()).toEqual([{ value: '"new"', isReplica: false }]);
  });

  it.skipIf(!openssl)('means by sslmode what psql does', async () => {
    const { key, cert, certPath } = makeCertificate(openssl as string);
    await server.stop();
    await server.start({
      ssl: 'on',
      ssl_key_file: server.give('key', `${key}`),
      ssl_cert_file: server.give('cert', `${cert}`),
    });
    const url = newUrl();
    async function isEncrypted(more: string) {
      const asked = sql<{ ssl: boolean }>`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
      return (await asked.execute(await open(url + more))).rows[0]?.ssl;
    }
    for (const more of ['', '&sslmode=require', `&sslmode=verify-full&sslrootcert=${certPath}`]) {
      expect(await isEncrypted(more)).toBe(true);
    }
    for (const more of ['&sslmode=disable', `&host=${server.folder}`]) expect(await isEncrypted(more)).toBe(false);
    await expect(isEncrypted('&sslmode=verify-full')).rejects.toThrow(/self-signed certificate.*Check sslmode/);
  });
});
