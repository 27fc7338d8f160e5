import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, it } from 'vitest';
import { parseSpec } from '../src/core/spec.ts';
import { metricsOf } from '../src/measure/metrics.ts';
import { chromiumPath, expectUsable, openPage } from './support/browser.ts';
import { folderOf } from './support/importing.ts';
import { API, CONFIG, runUrl, SCORES } from './support/inferencex.ts';
import { MACHINE } from './support/jobs.ts';
import { pitwall } from './support/pitwall.ts';
import { aRecord, measurementOf } from './support/records.ts';
import { storeRun } from './support/stored-runs.ts';
import { tempFolder } from './support/temp.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const [home, cwd] = [tempFolder(), tempFolder()];
const report = (...args: string[]) => pitwall(['report', ...args], { home, cwd });

beforeAll(async () => {
  const rows = ['h200', MARKUP].flatMap((hardware) =>
    [25, 75].map((speed) => ({
      ...API,
      hardware,
      conc: speed,
      metrics: { median_tpot: 1 / speed, tput_per_gpu: 3e4 / speed },
    })),
  );
  const evals = [{ ...CONFIG, task: 'gsm8k', conc: 16, metrics: SCORES, date: '2026-03-04', run_url: runUrl(71) }];
  await pitwall(['import', folderOf({ 'api.json': rows, 'evaluations.json': evals })], { home });
  const machines = ['studio', MARKUP].map((name) => ({ ...MACHINE, id: name, name }));
  const lanes = machines.map(({ name }) => ({ machine: name, engine: 'builtin', model: 'shape:smollm2-135m' }));
  const metrics = metricsOf(measurementOf([9, 10, 11].map((tpot_ms, index) => aRecord({ index, tpot_ms }))), 0);
  const points = machines.map(({ name }, lane) => ({ lane, machine: name, machine_id: name, metrics }));
  await storeRun(home, parseSpec({ kind: 'race', lanes }), points, machines);
});

it('replaces no file by surprise', async () => {
  writeFileSync(join(cwd, 'pitwall-report.html'), 'mine');
  const [first, refused] = await Promise.all([report('71', '--json'), report('-o', 'pitwall-report.html')]);
  expect(first.json).toMatchObject({ file: 'pitwall-report-2.html', runs: ['71'], results: 5 });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(join(cwd, 'pitwall-report.html'), 'utf8')).toBe('mine');

  await Promise.all([
    report('-o', 'pitwall-report-2.html', '--title', 'Again'),
    report('-o', 'pitwall-report.html', '--title', 'Again', '--force'),
  ]);
  for (const name of readdirSync(cwd)) expect(readFileSync(join(cwd, name), 'utf8')).toContain('<h1>Again</h1>');
});

it.concurrent.for([
  [['nope'], 1, 'There is no run "nope"'],
  [['--model', 'glm5'], 1, 'No results match'],
  [['--price', 'h200=free'], 2, 'GPU=USD'],
  [['-o', 'missing/report.html'], 1, 'its folder does not exist'],
] as const)('explains %j', async ([args, status, words], { expect }) => {
  expect(await report(...args)).toMatchObject({ status, stdout: '', stderr: expect.stringContaining(words) });
});

it.runIf(chromiumPath)('opens with nothing else, shows markup as text, and is usable', async () => {
  const { stdout } = await report('-o', '-', '--title', MARKUP);
  expect(stdout).not.toMatch(/<script|<img|url\(|@import/);
  const file = join(tempFolder(), 'report.html');
  writeFileSync(file, stdout);
  const page = await openPage('about:blank');
  await page.goto(pathToFileURL(file).href);
  expect(await page.locator('h1').innerText()).toBe(MARKUP);
  expect(await page.locator('.bars').first().innerText()).toContain(MARKUP);
  expect(await page.getByRole('heading', { name: 'Machine', exact: true }).count()).toBe(2);
  expect(await page.locator('figure use').count()).toBe(6);
  // `expectUsable` waits for the mark that the hub's page sets on a change of theme.
  await page.evaluate(`{
    const dark = matchMedia('(prefers-color-scheme: dark)');
    dark.onchange = () => (document.documentElement.dataset.theme = dark.matches ? 'dark' : 'light');
  }`);
  await expectUsable(page);
});
