// A plan as a real array job, against a real llama-server, into real PostgreSQL, and on to the Explorer.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Result } from '../src/core/result.ts';
import { ensureShape } from '../src/engines/shapes/write.ts';
import { freePort } from '../src/machine/server/ports.ts';
import { chromiumPath, openPage, textOf } from './support/browser.ts';
import { findPart } from './support/parts.ts';
import { launch, pitwall, startHub, until } from './support/pitwall.ts';
import { postgresUrl } from './support/postgres.ts';
import { startCluster } from './support/slurm-cluster.ts';
import { tempFolder } from './support/temp.ts';

const [slurm, llama, postgres] = [findPart('slurm'), findPart('llama-server'), findPart('postgres')];

// Task 2's second server waits while `hold` exists, so that the task can be ended with one point done.
const PLAN = `
seq: 16/8
concurrency: 1
requests: 2
warmup: 0
api: completions
model: shape
entries:
  - label: whole
    concurrency: [1, 2]
    server: '"$LLAMA" -m "$gguf" --alias {model} --port {port} -np 2 -c 512 -t 1'
  - label: first
    server: {command: '"$LLAMA" -m "$gguf" --alias {model} --port {port} -c 256 -t 1', port: PORT}
  - label: second
    server:
      command: 'touch held; while [ -e hold ]; do sleep 0.1; done; "$LLAMA" -m "$gguf" --alias {model} --port {port} -c 512 -t 1'
      port: PORT
slurm:
  partition: bench
  time: 5m
  at-once: 1
  folder: "shared %j 'x' $(false)"
  setup:
    - export gguf="$MODELS"
`;

describe.skipIf(!slurm || !llama || !postgres || !chromiumPath)('a plan on a real Slurm cluster', () => {
  let cluster: Awaited<ReturnType<typeof startCluster>>;
  beforeAll(async () => {
    cluster = await startCluster(slurm as string, tempFolder());
  });
  afterAll(() => cluster?.stop());

  test('survives a killed task and a requeued one, and appears in the Explorer', { timeout: 240_000 }, async () => {
    const [folder, home] = [tempFolder(), tempFolder()];
    const [file, hold, held] = ['plan.yaml', 'hold', 'held'].map((name) => join(folder, name)) as [
      string,
      string,
      string,
    ];
    writeFileSync(file, PLAN.replaceAll('PORT', `${await freePort()}`));
    writeFileSync(hold, '');
    const [MODELS, DATABASE_URL] = await Promise.all([ensureShape('shape:smollm2-135m'), postgresUrl()]);
    const options = { home, env: { ...cluster.env, DATABASE_URL, MODELS, LLAMA: llama } };
    const hub = await startHub(['--no-agent'], { env: { DATABASE_URL } });
    const reliability = async () => (await hub.api('/api/dashboard/reliability')).json.own.counts;
    const jobOf = ({ stderr }: { stderr: string }) => /Submitted job (\d+)/.exec(stderr)?.[1];
    async function whileHeld() {
      await until(() => existsSync(held), 120_000);
      rmSync(held);
    }

    const first = launch(['sweep', '--plan', file, '--slurm', '--json'], options);
    await whileHeld();
    await cluster.run('scancel', '--batch', '--signal=KILL', `${jobOf(first.output)}_2`);
    const killed = await first.ended;
    expect(killed.status, killed.stderr).toBe(1);
    expect(killed.json.results.map(({ status }: Result) => status)).toEqual(['ok', 'ok', 'ok', 'failed']);
    expect(killed.json.run.error).toMatch(/^Slurm task \d+_2 on node1 .*which ends: Task 2 of run/);
    expect(await reliability()).toMatchObject([{ successes: 3, total: 4 }]);

    // From here on nobody follows it, and the task delivers to the hub as well.
    const withHub = { home, env: { ...options.env, PITWALL_TOKEN: hub.token } };
    const again = await pitwall(['slurm', 'resubmit', '--detach', '--hub', hub.url], withHub);
    expect(again.stderr).toMatch(/an array of 1 task\./);
    await whileHeld();
    await cluster.run('scontrol', 'requeue', `${jobOf(again)}_2`);
    await until(async () => (await cluster.run('squeue', '--noheader', '--format=%T')) === 'PENDING');
    rmSync(hold);
    // A node refuses a job that starts again within the second in which its credential was revoked.
    await cluster.run('scontrol', 'update', `JobId=${jobOf(again)}_2`, 'StartTime=now+3');
    await until(async () => (await hub.api(`/api/runs/${killed.json.run.id}`)).json.run.status !== 'running', 120_000);

    const { status, json } = await pitwall(['slurm', 'attach', '--json'], withHub);
    expect([status, json.run.id, json.run.status]).toEqual([0, killed.json.run.id, 'ok']);
    expect(json.results.slice(0, 3)).toEqual(killed.json.results.slice(0, 3));
    expect(json.results[3]).toMatchObject({ machine: hostname(), gpus: 0, details: { slurm_restarts: 1 } });
    expect(json.results[3].metrics).toMatchObject({ completed: 2, total_output_tokens: 16 });
    expect(await reliability()).toMatchObject([{ successes: 4, total: 4 }]);

    const page = await openPage(hub.signInUrl);
    await page.goto('/explorer');
    for (const label of ['whole', 'first', 'second']) await textOf(page.getByRole('main')).toContain(label);
    await page.close();
    await hub.stop();
  });
});
