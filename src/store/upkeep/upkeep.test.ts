// Backups, copies and checks, on each database.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { MACHINE } from '../../../test/support/jobs.ts';
import { asItIs, contentsOf, homeOfFormat, postgresOfFormat, run } from '../../../test/support/kept-stores.ts';
import { findPart } from '../../../test/support/parts.ts';
import { postgresUrl } from '../../../test/support/postgres.ts';
import { aRecord, aResult, stored } from '../../../test/support/records.ts';
import { aSweep } from '../../../test/support/stored-runs.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { onNotice } from '../../core/notices.ts';
import { ensureFolder } from '../../machine/home.ts';
import { releasedPath } from '../../machine/scratch.ts';
import { beginRun } from '../../services/record/record-run.ts';
import { FORMAT } from '../formats.ts';
import { type Location, parseLocation } from '../location.ts';
import { migrate } from '../migrate.ts';
import { hasStore, openAt, openStore } from '../open.ts';
import { saveResult } from '../results.ts';
import { markOf, revisionOf } from '../revision.ts';
import { writeBackup } from './backup.ts';
import { batchesOf } from './batches.ts';
import { checkStore } from './check.ts';
import { withDraft } from './draft.ts';
import { backUpToMigrate, backupsFolder, keptBackups } from './kept.ts';
import { load } from './load.ts';
import { tablesOfFormat, withSnapshot } from './reading.ts';
import { statusOf } from './status.ts';
import { ask, type Table, tablesOf } from './tables.ts';
import { verify } from './transfer.ts';

const ADD = { mayReplace: false, home: null };
const REPLACE = { mayReplace: true, home: null };

const file = (path = join(tempFolder(), 'store.db')) => ({ kind: 'sqlite', path }) as const;
const tableIn = async (location: Location, name: string) =>
  (await withSnapshot(location, tablesOf)).find((table) => table.name === name) as Table;

let notices: string[] = [];
onNotice((message) => notices.push(message));
beforeEach(() => {
  notices = [];
  vi.stubEnv('PITWALL_HOME', tempFolder());
});
afterEach(() => void vi.unstubAllEnvs());

describe.each(['sqlite', ...(findPart('postgres') ? ['postgres'] : [])])('on %s', (kind) => {
  const empty = async () => (kind === 'sqlite' ? file() : parseLocation(await postgresUrl()));
  const ofFormat = async (format: number): Promise<Location> =>
    (kind === 'sqlite' ? homeOfFormat(format) : await postgresOfFormat(format, await postgresUrl())).location;
  async function opened(location: Location) {
    const store = await openAt(location);
    onTestFinished(() => store.destroy());
    return store;
  }
  async function filled() {
    const location = await ofFormat(9);
    return { location, store: await opened(location) };
  }

  it('finds the same tables, columns, keys and references as a new SQLite store has', async () => {
    const inOrder = (tables: Table[]) =>
      tables.map((table) => ({ ...table, references: table.references.map((one) => JSON.stringify(one)).sort() }));
    expect(inOrder(await tablesOf(await opened(await empty())))).toEqual(inOrder(await tablesOfFormat(FORMAT)));
  });

  it('is not created by asking for it, and is then opened with a private data folder', async () => {
    const [location, home] = [await empty(), join(tempFolder(), 'new')];
    vi.stubEnv('DATABASE_URL', location.kind === 'postgres' ? location.url : '');
    expect([await hasStore(home), await hasStore(home), existsSync(home)]).toEqual([false, false, false]);
    await (await openStore(home)).destroy();
    expect(await hasStore(home)).toBe(true);
    expect(statSync(home).mode & 0o777).toBe(0o700);
  });

  it('says its status without creating or migrating it', async () => {
    const [none, old] = [await empty(), await ofFormat(8)];
    expect(await statusOf(none)).toMatchObject({ state: 'absent', format: null, tables: [] });
    await expect(checkStore(none)).rejects.toThrow('There is no Pitwall store');
    if (none.kind === 'sqlite') expect(readdirSync(dirname(none.path))).toEqual([]);
    else expect(await run(none, 'select current_schema() as name')).toEqual([{ name: null }]);
    await checkStore(old);
    const { state, format, pending, tables, backups } = await statusOf(old);
    expect([state, format, pending[0], backups]).toEqual(['older', 8, '0009-pictures', []]);
    expect(tables.find(({ name }) => name === 'members')).toMatchObject({ rows: 2, bytes: expect.any(Number) });
  });

  it('backs up one moment of a store that is being written to, in a private file', async () => {
    const { location, store } = await filled();
    const { id } = await beginRun(store, aSweep(), MACHINE);
    const writes: Promise<void>[] = [];
    const onProgress = () =>
      writes.push(saveResult(store, aResult({ id: `r${writes.length}`, run_id: id }), stored([aRecord()])));
    const backup = file();
    await writeBackup(location, backup.path, { onProgress });
    await Promise.all(writes);
    const { results = [], requests = [] } = await contentsOf(backup);
    const added = results.filter(({ run_id }) => run_id === id).map((result) => result.id);
    expect(added.length).toBeLessThan(writes.length);
    expect(requests.map(({ result_id }) => result_id).filter((of) => /^r\d+$/.test(of as string))).toEqual(added);
    expect((await checkStore(backup)).problems).toEqual([]);
    expect([readdirSync(dirname(backup.path)), statSync(backup.path).mode & 0o777]).toEqual([['store.db'], 0o600]);
  });

  it('leaves no backup when it is stopped, and none over a file that appears meanwhile', async () => {
    const [location, { path }] = [await ofFormat(9), file()];
    writeFileSync(releasedPath(join(dirname(path), '.pitwall-backup')), 'what a killed process left');
    await expect(writeBackup(location, path, { signal: AbortSignal.abort() })).rejects.toThrow('Stopped');
    expect(readdirSync(dirname(path))).toEqual([]);
    await expect(writeBackup(location, path, { onProgress: () => writeFileSync(path, 'mine') })).rejects.toThrow(
      'appeared',
    );
    expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['store.db'], 'mine']);
  });

  it('copies awkward values exactly, in batches of bounded size', async () => {
    const [source, label] = [homeOfFormat(9).location, Buffer.from("'\0\u0001\\x😀")];
    await asItIs(source, async (store) => {
      await ask(store, 'update results set label = cast(? as text), rate = ?, isl = ?', [
        label,
        0.1 + 0.2,
        2 ** 53 - 1,
      ]);
      await ask(
        store,
        `with recursive n(i) as (select 100 union all select i + 1 from n where i < 105)
          insert into pictures select result_id, i, media_type, sha256, randomblob(1500000) from n, (select * from pictures limit 1)`,
      );
      const keys =
        "with recursive n(i) as (select 1 union all select i + 1 from n where i < 1200) select iif(i % 2, 'a-', 'B') || i";
      await ask(store, `insert into settings ${keys}, '1' from n`);
    });
    const [there, back] = [await empty(), file()];
    await load(source, there, ADD);
    await load(there, back, ADD);
    const contents = await contentsOf(back);
    expect(contents).toEqual(await contentsOf(source));
    expect(contents.results?.[0]).toMatchObject({ rate: 0.1 + 0.2, isl: 2 ** 53 - 1 });
    expect(await run(back, 'select distinct lower(hex(label)) as hex from results')).toEqual([
      { hex: label.toString('hex') },
    ]);
    const [pictures, sizes] = [await tableIn(there, 'pictures'), [] as number[]];
    await withSnapshot(there, async (store) => {
      for await (const batch of batchesOf(store, pictures, 'key'))
        sizes.push(batch.filter((row) => Number(row.position) >= 100).length);
    });
    expect(sizes).toEqual([2, 2, 2]);
  });

  it.each([
    ["update requests set record = '{}' where position = 1", 'differs in record'],
    ['delete from requests', 'lacks the row'],
    ["insert into requests select max(result_id), 99, '{}' from requests", 'has rows that the source lacks'],
  ])('notices a copy after: %s', async (change, said) => {
    const [source, copy] = [homeOfFormat(9).location, await ofFormat(9)];
    await run(copy, change);
    const table = await tableIn(source, 'requests');
    const compared = withSnapshot(source, (from) => withSnapshot(copy, (to) => verify(from, to, table, {})));
    await expect(compared).rejects.toThrow(said);
  });

  it('replaces what it holds only when told, keeps that, and outdates caches', async () => {
    const [{ location, store }, source] = [await filled(), homeOfFormat(4)];
    const [before, revision, mark] = [await contentsOf(location), await revisionOf(store), await markOf(store)];
    await expect(load(source.location, location, ADD)).rejects.toThrow('already holds something');
    const { replaced, rows, format } = await load(source.location, location, REPLACE);
    expect([format, rows]).toMatchObject([4, { ...source.expected.rows, pictures: 0 }]);
    expect(await contentsOf(file(replaced as string))).toEqual(before);
    expect(await revisionOf(store)).not.toBe(revision);
    expect((await markOf(store)).edits).not.toBe(mark.edits);
    expect((await statusOf(source.location)).format).toBe(4);
  });

  it('is as it was after a copy that ends half way, and is not replaced under a run', async () => {
    const [{ location, store }, none, source] = [await filled(), await empty(), homeOfFormat(8).location];
    const before = await contentsOf(location);
    for (const target of [location, none]) {
      const stop = new AbortController();
      const onProgress = (message: string) => message.startsWith('Committing') && stop.abort();
      await expect(load(source, target, { ...REPLACE, signal: stop.signal, onProgress })).rejects.toThrow('Stopped');
    }
    expect(await contentsOf(location)).toEqual(before);
    expect((await statusOf(none)).state).toBe('absent');
    if (none.kind === 'sqlite') expect(readdirSync(dirname(none.path))).toEqual([]);
    await beginRun(store, aSweep(), MACHINE);
    await expect(load(source, location, REPLACE)).rejects.toThrow('is being recorded');
  });

  it('names the rows that are wrong, and a table that is missing', async () => {
    const location = await ofFormat(9);
    await run(location, "update requests set record = '{' where position = 1");
    await run(location, "update pictures set sha256 = '0'");
    await run(location, "update attachments set source_id = 'gone'");
    const { problems } = await checkStore(location);
    expect(problems.map(({ code }) => code).sort()).toEqual(['json', 'picture', 'reference']);
    expect(problems.find(({ code }) => code === 'json')?.message).toMatch(
      /rows of requests, record is not JSON \(\w+\/1, /,
    );
    await run(location, 'drop table marks');
    expect((await checkStore(location)).problems).toMatchObject([{ message: 'The store lacks the table marks.' }]);
  });

  it('is backed up before it is migrated, and three such backups are kept', async () => {
    const location = await ofFormat(7);
    const before = await contentsOf(location);
    await opened(location);
    const first = keptBackups(location)[0]?.file as string;
    expect(notices).toEqual([expect.stringContaining(first)]);
    expect([await contentsOf(file(first)), (await statusOf(file(first))).format]).toEqual([before, 7]);

    const older = (day: number, reason: string) => first.replace(/\d{8}T.*/, `2020010${day}T000000000Z-${reason}.db`);
    const others = [older(1, 'replaced'), older(2, 'format-2'), older(3, 'format-3'), join(dirname(first), 'mine.db')];
    for (const path of others) writeFileSync(path, '');
    await backUpToMigrate(location, 8);
    expect(others.map((path) => existsSync(path))).toEqual([true, false, true, true]);
    expect(keptBackups(location)).toHaveLength(4);
  });

  it('is not migrated when there is nowhere for its backup', async () => {
    const [location, { path }] = [await ofFormat(7), file()];
    writeFileSync(path, '');
    vi.stubEnv('PITWALL_BACKUPS', join(path, 'inside'));
    await expect(openAt(location)).rejects.toThrow(/was not migrated.*set PITWALL_BACKUPS/);
    vi.stubEnv('PITWALL_BACKUPS', tempFolder());
    expect((await statusOf(location)).format).toBe(7);
    await opened(location);
    expect(readdirSync(process.env.PITWALL_BACKUPS as string)).toHaveLength(1);
  });

  it('is refused as a store, a source and a target when it is from a newer release', async () => {
    const location = await ofFormat(9);
    await run(location, "insert into pitwall_migrations values ('9999-future', '2099')");
    const before = await contentsOf(location);
    for (const use of [
      () => openAt(location),
      () => checkStore(location),
      () => writeBackup(location, file().path),
      () => load(location, file(), ADD),
      () => load(homeOfFormat(9).location, location, REPLACE),
    ]) {
      await expect(use()).rejects.toThrow('newer Pitwall');
    }
    expect(await statusOf(location)).toMatchObject({ state: 'newer', unknown: ['9999-future'], backups: [] });
    expect(await contentsOf(location)).toEqual(before);
  });
});

it.each(['at rest', 'with the log of a crash', 'as a backup'])(
  "leaves a newer release's file %s byte for byte",
  async (how) => {
    const [{ location }, { path }] = [homeOfFormat(9), file()];
    const parts = how === 'with the log of a crash' ? ['', '-wal'] : [''];
    await asItIs(location, async (store) => {
      await ask(store, "insert into pitwall_migrations values ('9999-future', '2099')");
      if (how === 'at rest') await ask(store, 'pragma wal_checkpoint(truncate)');
      if (how === 'as a backup') await ask(store, 'vacuum into ?', [path]);
      else for (const part of parts) writeFileSync(path + part, readFileSync(location.path + part));
    });
    const bytes = () => parts.map((part) => readFileSync(path + part).toString('base64'));
    const before = bytes();
    await expect(openAt(file(path))).rejects.toThrow('newer Pitwall');
    await expect(load(homeOfFormat(9).location, file(path), REPLACE)).rejects.toThrow('newer Pitwall');
    expect((await statusOf(file(path))).state).toBe('newer');
    expect(bytes()).toEqual(before);
  },
);

it('does not offer PITWALL_HOME as the remedy for a file that was named', async () => {
  const { path } = file();
  writeFileSync(path, '');
  await expect(load(homeOfFormat(9).location, file(join(path, 'a.db')), ADD)).rejects.toThrow(/\. Choose a place/);
  const fill = (at: string) =>
    asItIs(file(at), async (store) => {
      await ask(store, 'pragma max_page_count = 1');
      await ask(store, 'create table big as select zeroblob(100000)');
    });
  await expect(fill(path)).rejects.toThrow('is full. Free some space, or choose a place on another disk.');
  await expect(fill(join(process.env.PITWALL_HOME as string, 'pitwall.db'))).rejects.toThrow('set PITWALL_HOME');
});

it("waits past SQLite's limit for a lock only while another process is backing the store up", async () => {
  const { location } = homeOfFormat(9);
  await asItIs(location, async (store) => {
    await ask(store, 'pragma busy_timeout = 1');
    const hold = (work: () => Promise<void>) => asItIs(location, (other) => other.transaction().execute(work));
    await hold(() => expect(migrate(store, location)).rejects.toThrow('locked'));
    await withDraft(ensureFolder(backupsFolder(location)), async () => {
      const turns = vi.spyOn(store, 'transaction');
      await asItIs(location, async (other) => {
        await ask(other, 'begin immediate');
        const ownTurn = Object.getPrototypeOf(store).transaction.bind(store);
        // The other process lets go only after the second refusal.
        turns.mockImplementation(() => {
          if (turns.mock.calls.length === 3) void ask(other, 'rollback');
          return ownTurn();
        });
        await migrate(store, location);
      });
      expect(turns.mock.calls.length).toBeGreaterThan(2);
    });
  });
  expect((await statusOf(location)).format).toBe(FORMAT);
});
