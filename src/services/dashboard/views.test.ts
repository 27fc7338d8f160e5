import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importer } from '../../../test/support/importing.ts';
import { imported } from '../../../test/support/inferencex.ts';
import { findPart } from '../../../test/support/parts.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { NOT_TRIED } from '../../core/errors.ts';
import { sum } from '../../core/stats.ts';
import { readEvalSets, readEvals } from './evals.ts';
import { readOwnGpus } from './gpus.ts';
import { readPower, readRecordings } from './power/power.ts';
import { readReliability } from './reliability.ts';

const data = findPart('data');
const real = (path: string) => join(data as string, 'inferencex', path);
const jsonAt = (path: string) => JSON.parse(readFileSync(real(path), 'utf8'));

test("clusters resolve to their GPU, and the user's results are counted apart", async () => {
  const counts = { 'b200-dgxc': { n_success: 3, total: 4 }, 'cluster:b200-nv': { n_success: 1, total: 2 } };
  const { store, home } = await imported({ 'run_stats.json': { ...counts, 'x9-lab': { n_success: 0, total: 1 } } });
  await storeRun(home, aSweep(), [
    { hardware_raw: 'NVIDIA GeForce RTX 4090' },
    { status: 'failed', error: 'Out of memory' },
    { status: 'failed', error: `${NOT_TRIED}Out of memory` },
    { status: 'cancelled' },
  ]);
  const { published, own } = await readReliability(store);
  expect(published.counts.toSorted((a, b) => b.total - a.total)).toEqual([
    { key: 'b200', date: null, successes: 4, total: 6 },
    { key: 'x9-lab', date: null, successes: 0, total: 1 },
  ]);
  expect(own).toMatchObject({ counts: [{ key: 'machine-1', successes: 1, total: 2 }], untried: 2 });
  expect(await readOwnGpus(store)).toEqual({ measured: ['rtx4090'], added: [] });
});

test("a job's file takes its hardware from the job's name, and its rows may be out of order", async () => {
  const job = 'gpu_metrics_dsr1_1k1k_fp8_sglang_tp8-ep1-dpafalse_disagg-false_spec-none_conc4_h200-nv_0';
  const rows = [2, 0, 1].map((second) => `2026/03/04 10:00:0${second}.000, 0, ${100 * (second + 1)} W\n`);
  const { store } = await imported({
    [`${job}/gpu_metrics.csv`]: `timestamp, index, power.draw [W]\n${rows.join('')}`,
  });
  const id = (await readRecordings(store)).first as string;
  const traces = { power_w: { summary: { peak: 300, spread: { integral: 400 } } } };
  expect(await readPower(store, id)).toMatchObject({ seconds: 2, devices: [{ hardware: 'h200', traces }] });
  expect(await readPower(store, id, { from: 50, to: 60 })).toMatchObject({ from: 0, to: 2 });
  await expect(readPower(store, 'gone.0')).rejects.toThrow(/no recording "gone.0"/);
});

describe.runIf(data)('with real files', () => {
  test("the figures of power are those of nvidia-smi's own lines", async () => {
    const file = real('client-output/tp2_conc64_gpu_metrics.csv');
    const { store, run } = await importer();
    await run(file);
    const { devices } = await readPower(store, (await readRecordings(store)).first as string);
    const lines = readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(', '));
    expect(devices).toHaveLength(8);
    for (const { key, traces } of devices) {
      const own = lines.filter((cells) => cells[1] === key);
      const ms = own.map(([time]) => Date.parse(`${time?.replaceAll('/', '-').replace(' ', 'T')}Z`));
      const watts = own.map((cells) => Number.parseFloat(cells[2] as string));
      // Each reading stands for half of the time to each neighbour, which is the trapezoid rule written another way.
      const joules = sum(
        watts.map((value, at) => (value * (Number(ms[at + 1] ?? ms[at]) - Number(ms[at - 1] ?? ms[at]))) / 2000),
      );
      expect(traces.power_w?.summary).toMatchObject({
        samples: watts.length,
        peak: Math.max(...watts),
        spread: {
          integral: expect.closeTo(joules, 4),
          median: watts.toSorted((a, b) => a - b)[(watts.length - 1) / 2],
        },
      });
    }
  });

  test("the API's evals are all there, and its jobs are not counted again from their runs' own files", async () => {
    const { store, run } = await importer();
    await run(['api-2026-06-14/evaluations.json', 'api-2026-06-14/reliability.json', 'run-stats'].map(real));
    const { sets } = await readEvalSets(store);
    expect(Object.fromEntries(sets.map(({ model, evals }) => [model, evals]))).toEqual(
      jsonAt('expected.json').counts.api_evaluations.by_model,
    );
    expect((await readEvals(store, { model: 'glm5.1', task: 'gsm8k' })).evals).toHaveLength(8);

    const rows: { total: number }[] = jsonAt('api-2026-06-14/reliability.json');
    const { counts, repeated } = (await readReliability(store)).published;
    expect(sum(counts.map(({ total }) => total))).toBe(sum(rows.map(({ total }) => total)));
    expect(repeated).toBeGreaterThan(0);
  });
});
