import { sql } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { onPostgres } from '../../test/support/database.ts';
import { MACHINE } from '../../test/support/jobs.ts';
import { aResult } from '../../test/support/records.ts';
import { aSweep } from '../../test/support/stored-runs.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { beginRun } from '../services/record/record-run.ts';
import { touchRun } from './heartbeat.ts';
import { addMember, noteSeen } from './members.ts';
import { openStore } from './open.ts';
import { deleteResult, saveResult } from './results.ts';
import { renewRevision, revisionOf, untilRevised } from './revision.ts';
import { endRun } from './runs.ts';
import { createToken, markUsed } from './tokens.ts';

async function aStore(home = tempFolder()) {
  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  return store;
}

it('watches every table and column, but for those that no cached reply may read', async () => {
  const store = await aStore();
  const listing = onPostgres()
    ? sql`select pg_get_triggerdef(pg_trigger.oid, true) as sql from pg_trigger join pg_class on pg_class.oid = tgrelid
        where relnamespace = current_schema()::regnamespace and tgname ~ '^revise_(insert|update|delete)'`
    : sql`select sql from sqlite_master where type = 'trigger' and name like 'revise%'`;
  const { rows } = await sql<{ sql: string }>`${listing}`.execute(store);
  const definitions = rows.map((row) => row.sql.toLowerCase().replaceAll('"', ''));
  const unwatched = (await store.introspection.getTables()).flatMap(({ name, columns }) => {
    const triggers = definitions.filter((text) => new RegExp(` on ${name}\\s`).test(text));
    // SQLite notices new results without one, as the next test shows.
    if (triggers.length !== (name === 'results' && !onPostgres() ? 2 : 3))
      return name.startsWith('pitwall_') ? [] : [name];
    const listed = triggers
      .join()
      .match(/update of (.*?) on /)?.[1]
      ?.split(', ');
    return columns.filter((one) => listed?.includes(one.name) === false).map((one) => `${name}.${one.name}`);
  });
  expect(unwatched.sort().join(' ')).toBe(
    'assignments changes good_runs marks members.seen pictures plans pruned revision runs.heartbeat_at telemetry tokens',
  );
});

it("ignores heartbeats, tokens and presence, and not another connection's write", async () => {
  const home = tempFolder();
  const [store, other] = [await aStore(home), await aStore(home)];
  const [run, member] = [await beginRun(other, aSweep(), MACHINE), await addMember(other, 'studio')];
  const before = await revisionOf(store);
  await touchRun(other, run.id);
  await markUsed(other, (await createToken(other, { role: 'read' })).token.id);
  await noteSeen(other, member.id, { version: '0.1.0' } as Parameters<typeof noteSeen>[2]);
  expect(await revisionOf(store)).toBe(before);
  const seen = [before];
  for (const write of [
    () => saveResult(other, aResult({ id: 'a', run_id: run.id }), []),
    () => saveResult(other, aResult({ id: 'b', run_id: run.id }), []),
    // Its row's number is free again, and the next result takes it.
    () => deleteResult(other, 'b').then(() => saveResult(other, aResult({ id: 'c', run_id: run.id }), [])),
    () => endRun(other, { ...run, status: 'ok' }),
  ]) {
    await write();
    seen.push(await revisionOf(store));
  }
  expect(new Set(seen).size).toBe(5);
});

it('is never that of a transaction that was rolled back', async () => {
  const store = await aStore();
  const seen = [await revisionOf(store)];
  const undone = store.transaction().execute(async (transaction) => {
    await addMember(transaction, 'one');
    seen.push(await revisionOf(transaction));
    throw new Error('Undone.');
  });
  await expect(undone).rejects.toThrow('Undone.');
  expect(await revisionOf(store)).toBe(seen[0]);
  await addMember(store, 'other');
  expect(seen).not.toContain(await revisionOf(store));
});

it('memoises for each store and revision, and does not keep a failure', async () => {
  const [store, other] = [await aStore(), await aStore()];
  let count = 0;
  const read = untilRevised(vi.fn(async () => ++count).mockRejectedValueOnce(new Error('Locked.')));
  await expect(read(store)).rejects.toThrow('Locked.');
  expect(await Promise.all([read(store), read(store)])).toEqual([1, 1]);
  expect([await read(other), await read(store)]).toEqual([2, 1]);
  await renewRevision(store);
  expect(await read(store)).toBe(3);
});
