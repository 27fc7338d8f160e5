// Real hubs, agents and commands that share one real PostgreSQL server.
import { beforeAll, describe, expect, it } from 'vitest';
import { startOpenAi } from './support/fake-openai.ts';
import { jobRow } from './support/finding.ts';
import { memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, latch, readRun, SHORT_RACE, startRun } from './support/fleet-runs.ts';
import { folderOf } from './support/importing.ts';
import { findPart } from './support/parts.ts';
import { pitwall, startHub, until } from './support/pitwall.ts';
import { startPostgres } from './support/postgres.ts';
import { PASSWORD, type PostgresServer, query } from './support/postgres-server.ts';

const SWEEP = { kind: 'sweep', isl: 16, osl: 4, concurrency: [1, 2, 3], requests: 2, warmup: 0 };

/** It answers a sweep's first point, and then nothing until it is let go. */
async function startStalling() {
  const { open, opened } = latch();
  let measured = 0;
  const engine = await startOpenAi({
    reply: ({ body }) => (body.max_tokens === SWEEP.osl && ++measured > SWEEP.requests ? opened : 'default'),
  });
  return {
    ...engine,
    letGo: open,
    stalled: () => until(() => measured >= 2 * SWEEP.requests),
    measured: () => measured,
  };
}

describe.skipIf(!findPart('postgres'))('hubs on one database', { retry: 0, timeout: 240_000 }, () => {
  let server: PostgresServer;
  let env: NodeJS.ProcessEnv;
  let main: TestHub;
  let second: TestHub;
  let readOnly: TestHub;
  let engines: Awaited<ReturnType<typeof startStalling>>[];

  beforeAll(async () => {
    server = await startPostgres();
    env = { DATABASE_URL: server.url };
    // It is first, and must still leave the fleet to the hub that agents come to.
    second = await startHub(['--no-agent', '--public'], { env });
    await query(
      server.url,
      `create role reader login password '${PASSWORD}'; grant usage on schema pitwall to reader;
      grant select on all tables in schema pitwall to reader`,
    );
    const reading = { DATABASE_READONLY_URL: server.url.replace('pitwall:', 'reader:') };
    [main, readOnly] = await Promise.all([
      startHub(['--no-agent'], { env }),
      startHub(['--no-agent'], { env: reading }),
    ]);
    const token = (await main.api('/api/tokens', 'POST', { role: 'agent' })).json.token;
    engines = [await startStalling(), await startStalling()];
    await startAgent(
      main,
      'box',
      engines.flatMap(({ url }) => ['--engine', url]),
      { token },
    );
    await until(async () => (await memberOf(main, 'box')).engines.length > 0);
  });

  it("all see an importer's results, past their caches", async () => {
    const counts = () =>
      Promise.all([main, second, readOnly].map(async (hub) => (await hub.api('/api/v1/availability')).json.length));
    expect(await counts()).toEqual([0, 0, 0]);
    const imported = await pitwall(['import', folderOf({ 'rows.json': [jobRow(4)] }), '--date', '2026-01-05'], { env });
    expect([imported.status, await counts()]).toEqual([0, [1, 1, 1]]);
  });

  it('leave the fleet to one, and say so', async () => {
    const spec = { ...SHORT_RACE, lanes: [laneOn('box', engines[0] as { url: string })] };
    const refusals = await Promise.all([second, readOnly].map((hub) => hub.api('/api/runs', 'POST', spec)));
    expect(refusals).toMatchObject([
      { status: 409, text: expect.stringContaining('does not run the fleet') },
      { status: 403, text: expect.stringContaining('only shows results') },
    ]);
    expect(await memberOf(second, 'box')).toMatchObject({ online: false, problems: [{ code: 'other_hub' }] });
    const model = { model: 'shape:smollm2-135m' };
    for (const { text } of [
      await second.api('/api/preflight', 'POST', spec),
      await second.api('/api/machines/box/engines'),
      await second.api('/api/machines/box/engines/ollama/start', 'POST', {}),
      await second.api('/api/machines/box/models/sync', 'POST', model),
      await second.api('/api/machines/box/models/delete', 'POST', model),
      await second.api('/api/models/sync', 'POST', { models: [model.model] }),
    ]) {
      expect(text).toContain('does not run the fleet');
      expect(text).not.toContain('offline');
    }
    expect((await second.api('/api/tokens', 'POST', { role: 'read' })).status).toBe(201);
    const refused = await readOnly.api('/api/tokens', 'POST', { role: 'read' });
    expect(refused).toMatchObject({ status: 403, text: expect.stringContaining('This store is read-only') });
  });

  it('finish a run through a crash of the server, with each point once', async () => {
    const [engine] = engines as [(typeof engines)[0]];
    const id = await startRun(main, { ...SWEEP, lanes: [laneOn('box', engine)] });
    await engine.stalled();
    await server.stop('immediate');
    engine.letGo();
    const away = await second.api('/api/results');
    expect(away).toMatchObject({ status: 503, text: expect.stringContaining('Check that it is running') });
    await server.start();
    const { run, results } = await endedRun(readOnly, id);
    expect([run.status, results.map(({ status }) => status), engine.measured()]).toEqual(['ok', ['ok', 'ok', 'ok'], 6]);
    await until(async () => (await query(server.url, "select from pg_locks where locktype = 'advisory'")).length === 1);
    expect((await memberOf(main, 'box')).online).toBe(true);
  });

  it("leave a killed hub's run for it to take up, even from another container", async () => {
    const [, engine] = engines as [unknown, (typeof engines)[0]];
    const id = await startRun(main, { ...SWEEP, lanes: [laneOn('box', engine)] });
    await engine.stalled();
    await query(server.url, `update pitwall.runs set owner = '{"pid":1,"space":"another"}' where id = '${id}'`);
    main.child.kill('SIGKILL');
    await main.ended;
    expect((await readRun(second, id)).run.status).toBe('running');
    main = await startHub(['--no-agent', '--port', new URL(main.url).port], { env, home: main.home });
    engine.letGo();
    const { results } = await endedRun(second, id, 'ok');
    expect(results.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok']);
  });

  it('stop cleanly, and have shown the password nowhere', async () => {
    const outputs = await Promise.all([
      pitwall(['doctor', '--json'], { env }),
      ...[main, second, readOnly].map((hub) => hub.stop()),
    ]);
    expect(outputs.slice(1).map(({ status }) => status)).toEqual([0, 0, 0]);
    expect(outputs.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain(PASSWORD);
    expect(await server.tool('pg_dump', server.url)).not.toContain(PASSWORD);
  });
});
