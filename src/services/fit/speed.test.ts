import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { MACHINE } from '../../../test/support/jobs.ts';
import { aResult, SPEC } from '../../../test/support/records.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { anatomyOfSize } from '../../core/fit/answer.ts';
import { targetsOfHardware } from '../../core/fit/hardware.ts';
import { FIT_DEFAULTS } from '../../core/fit/question.ts';
import { bytesOf, type Work, workOf } from '../../core/fit/speed-work.ts';
import { targetOfMachine, targetOfMemory } from '../../core/fit/targets.ts';
import { gpuOf, type Machine } from '../../core/machine.ts';
import type { RawResult } from '../../core/result.ts';
import { shapeAnatomy } from '../../engines/anatomy/shape.ts';
import { probeMemory } from '../../machine/bandwidth/probe.ts';
import { openStore } from '../../store/open.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { listResults, saveResult } from '../../store/results.ts';
import { endRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { beginRun } from '../record/record-run.ts';
import { predictSpeed, type SpeedQuestion } from './speed.ts';

vi.mock('../../machine/bandwidth/probe.ts', () => ({ probeMemory: vi.fn() }));

const anatomy = shapeAnatomy('shape:mistral-7b');
const settings = { ...FIT_DEFAULTS, context: 8192 };
const work = workOf(anatomy, 256, settings) as Work;
let store: Store;

beforeEach(async () => {
  const home = tempFolder();
  vi.stubEnv('PITWALL_HOME', home);
  vi.mocked(probeMemory).mockReset().mockResolvedValue({ gb_s: 50, quiet: true });
  store = await openStore(home);
  onTestFinished(() => store.destroy());
});

function ask(fields: Partial<SpeedQuestion> = {}, machine: Machine = MACHINE) {
  const { target } = targetOfMachine(machine);
  return predictSpeed(store, { anatomy, settings, target, machine, mayProbe: true, ...fields });
}

function about(key: string, gpus = 1, fields: Partial<SpeedQuestion> = {}) {
  const [{ target } = targetOfMemory(1)] = targetsOfHardware(shippedRegistry(), [key], 2 ** 36, gpus);
  return ask({ target, machine: null, ...fields });
}

async function ran(tok_s: number, fields: Partial<RawResult> = {}, facts: object = {}) {
  const run = await beginRun(store, SPEC, MACHINE);
  await endRun(store, { ...run, status: 'ok' });
  const variant = { cores: MACHINE.cores, memory_bytes: null };
  const ceiling = {
    on: 'cpu',
    bandwidth: { gb_s: 50, source: 'probe' },
    variant,
    parallel: 1,
    depth: 256,
    work,
    ...facts,
  };
  const engine = { kind: 'builtin', url: null, model: 'm', version: null, backend: null, context: null };
  const metrics = { bytes_per_token: bytesOf(work), median_intvty: tok_s };
  await saveResult(
    store,
    aResult({ id: run.id.replaceAll('-', ''), run_id: run.id, engine, metrics, details: { ceiling }, ...fields }),
    [],
  );
}

it('predicts from a probe, more slowly at a full context, and stores no result', async () => {
  const { speed } = await ask();
  expect(speed).toMatchObject({
    ceiling_tok_s: 50e9 / bytesOf(work),
    bandwidth_source: 'probe',
    context: 256,
    runs: 0,
  });
  expect(speed?.full_context?.likely_tok_s).toBeLessThan(speed?.likely_tok_s as number);
  expect((await listResults(store, {}, 1)).items).toEqual([]);
});

it('is narrowed by sound results of the same hardware and engine alone', async () => {
  await ran(3, { flags: [{ code: 'synthetic_weights', message: '' }] });
  await ran(1, { flags: [{ code: 'busy_machine', message: '' }] });
  await ran(1, { machine_id: 'another' });
  await ran(1, { hardware_raw: 'rtx4090', gpus: 1 }, { on: 'gpu', bandwidth: null });
  await ran(1, {}, { variant: { cores: 16, memory_bytes: null } });
  await ran(500);
  await ran(2, { engine: { kind: 'ollama', url: null, model: 'm', version: null, backend: 'cpu', context: null } });
  expect((await ask()).speed).toMatchObject({ runs: 1, likely_tok_s: expect.closeTo(3) });
  const { speed, notes } = await ask({ anatomy: { ...anatomy, source: 'ollama' } });
  expect(speed).toMatchObject({ runs: 1, likely_tok_s: expect.closeTo(2) });
  expect(notes.join()).toContain('1 earlier result of Ollama');
  const gpu = gpuOf({ name: 'RTX 4090', vendor: 'nvidia', hardware: 'rtx4090', memory_bytes: 24e9 });
  expect((await ask({}, { ...MACHINE, gpus: [gpu] })).speed).toMatchObject({
    runs: 1,
    likely_tok_s: expect.closeTo(1),
  });
  expect((await about('rtx4090')).speed?.runs).toBe(0);
});

it("does not probe during another process's run", async () => {
  await beginRun(store, SPEC, MACHINE);
  expect((await ask()).notes.join()).toContain('while a job is running');
  expect(probeMemory).not.toHaveBeenCalled();
});

it('goes by a noisy result, more loosely, only until there is a steady one', async () => {
  await ran(2, { flags: [{ code: 'noisy', message: '' }] });
  const loose = await ask();
  expect(loose.speed).toMatchObject({ likely_tok_s: expect.closeTo(2), high_tok_s: expect.closeTo(2.44) });
  expect(loose.notes.join()).toContain('1 noisy result');
  await ran(3);
  expect((await ask()).speed).toMatchObject({ runs: 1, high_tok_s: expect.closeTo(3.38) });
});

it('adds bandwidths under tensor parallelism, and not when layers are split', async () => {
  expect((await about('h200', 4)).speed?.bandwidth_gb_s).toBe(4800);
  const shards = await about('h200', 4, { anatomy: { ...anatomy, format: 'safetensors' } });
  expect(shards.speed?.bandwidth_gb_s).toBe(19_200);
  const uneven = await about('h200', 5, { anatomy: { ...anatomy, format: 'safetensors' } });
  expect(uneven.speed?.bandwidth_gb_s).toBe(4800);
});

it("reads the CPU's layers at its bandwidth and the GPU's at its own", async () => {
  const box = { ...MACHINE, gpus: [gpuOf({ name: 'Card', vendor: 'nvidia', memory_bytes: 8e9, bandwidth_gb_s: 950 })] };
  const split = async (gpu_layers: number) =>
    (await ask({ isSplit: true, settings: { ...settings, gpu_layers } }, box)).speed;
  // Half at 50 GB/s and half at 950 is 95, and a little more since the output table is on the GPU.
  expect((await split(16))?.bandwidth_gb_s).toBeCloseTo(96.6, 0);
  expect((await split(0))?.likely_tok_s).toBeCloseTo((await ask()).speed?.likely_tok_s as number);
  expect((await about('rtx4090', 1, { isSplit: true })).notes).toEqual([expect.stringContaining('CPU that is not')]);
});

it('weighs unlike cards by their share of the layers', async () => {
  const gpus = [1000, 250].map((bandwidth_gb_s) =>
    gpuOf({ name: 'Card', vendor: 'nvidia', memory_bytes: 8e9, bandwidth_gb_s }),
  );
  expect((await ask({}, { ...MACHINE, gpus })).speed?.bandwidth_gb_s).toBe(400);
});

it("tells a chip's variant by its memory, and covers both where that does not tell", async () => {
  expect(await about('m4max')).toMatchObject({ speed: { bandwidth_gb_s: 546 }, notes: [] });
  const { speed, notes } = await about('rtx3060');
  expect(speed?.bandwidth_gb_s).toBe(360);
  expect(notes.join()).toContain('240 to 360 GB/s');
});

it('says that a bare size is taken to be dense', async () => {
  const { speed, notes } = await about('gb10', 1, { anatomy: anatomyOfSize(42e9) });
  expect(speed?.ceiling_tok_s).toBe(6.5);
  expect(notes.join()).toContain('mixture of experts');
});

it('gives a reason, and never probes, where there is no bandwidth', async () => {
  const unknown = gpuOf({ name: 'Mystery', vendor: 'amd', unified: false, memory_bytes: 24e9 });
  const answers = [
    await ask({ mayProbe: false }),
    await ask({}, { ...MACHINE, gpus: [unknown] }),
    await ask({ target: targetOfMemory(2 ** 36).target, machine: null }),
    await about('m5ultra'),
  ];
  const reasons = ['while a job is running', '--gpu-bandwidth', '--hardware', 'pitwall add gpu m5ultra'];
  expect(answers).toEqual(reasons.map((reason) => ({ speed: null, notes: [expect.stringContaining(reason)] })));
  expect(probeMemory).not.toHaveBeenCalled();
});
