import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import { aBox, aCard, aModel, GIB } from '../../../test/support/anatomies.ts';
import { startOllama } from '../../../test/support/fake-ollama.ts';
import { tinyLlama, writeGguf } from '../../../test/support/gguf.ts';
import { hubRoutes } from '../../../test/support/hub-routes.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import type { Agent } from '../../agent/agent.ts';
import { answer } from '../../agent/link/caller.ts';
import { fitHardwareSchema, fitReportSchema, type MachineFit } from '../../core/fit/report.ts';
import { READ_BANDWIDTH, READ_FREE_MEMORY, READ_MODEL } from '../../core/fleet/fit.ts';
import { isEngineHere } from '../../machine/engine-process.ts';
import { listEngines } from '../../services/engines.ts';
import { predictSpeed } from '../../services/fit/speed.ts';
import { fitRoutes } from './fit.ts';

vi.mock('../../machine/engine-process.ts', { spy: true });
vi.mock('../../services/fit/speed.ts', { spy: true });
beforeEach(() => void vi.clearAllMocks());

/** A hub on a machine with one 24 GiB card. `engines` of null leaves it with no machine. */
async function hubWith(engines: string[] | null = [], isBusy = false) {
  const machine = aBox([aCard(24, { bandwidth_gb_s: 1000 })]);
  const agent = engines && ({ machine, keys: {}, engines: () => listEngines(engines, {}) } as Agent);
  const hub = await hubRoutes(fitRoutes, agent);
  if (isBusy) hub.fleet.busy.add(machine.id);
  const get = (path: string, query: Record<string, string> | string = {}) =>
    hub.request(`${path}?${new URLSearchParams(query)}`);
  return Object.assign(get, hub);
}

it("judges a model on the hub's machine, or on others", async () => {
  const get = await hubWith();
  const own = fitReportSchema.parse((await get('/api/fit', { model: 'shape:llama3.1-8b', context: '8k' })).json);
  expect(own).toMatchObject({ basis: 'header', kv_bytes: GIB, machines: [{ machine: 'box', label: 'good' }] });
  expect(own.machines[0]?.speed?.ceiling_tok_s).toBeCloseTo(125, -1);
  const others = await get('/api/fit', 'size=20GB&hardware=gb10&hardware=rtx4090');
  expect(others.json.machines).toMatchObject([
    { hardware: 'gb10', label: 'good' },
    { label: 'fail', speed: null },
  ]);
  const { hardware } = fitHardwareSchema.parse((await get('/api/fit/hardware')).json);
  expect(hardware).toContainEqual(
    expect.objectContaining({ key: 'rtx4090', label: 'RTX 4090', vendor: 'NVIDIA', memory_bytes: 24 * GIB }),
  );
});

it('probes no memory during a job, and predicts nothing when told not to', async () => {
  const get = await hubWith([], true);
  await get('/api/fit', { size: '1g', speed: 'false' });
  expect(predictSpeed).not.toHaveBeenCalled();
  await get('/api/fit', { size: '1g' });
  expect(vi.mocked(predictSpeed).mock.calls.map(([, { mayProbe }]) => mayProbe)).toEqual([false]);
});

it('never reads a path, nor asks an engine that was not advertised', async () => {
  const [get, ollama] = await Promise.all([hubWith(), startOllama()]);
  const model = writeGguf(join(tempFolder(), 'tiny.gguf'), tinyLlama());
  expect((await get('/api/fit', { model })).status).toBe(400);
  expect((await get('/api/fit', { model, engine: 'builtin' })).status).toBe(400);
  const { status, json } = await get('/api/fit', { model: 'tiny', engine: ollama.url });
  expect([status, json.error.message, ollama.calls]).toEqual([400, expect.stringContaining('no engine at'), []]);
});

it("reads an engine's model once for a whole slide, and looks for it nowhere else", async () => {
  vi.mocked(isEngineHere).mockResolvedValueOnce(true);
  const ollama = await startOllama();
  const get = await hubWith([ollama.url]);
  const ask = (context: string) => get('/api/fit', { model: 'tiny', engine: ollama.url, context });
  expect((await ask('1k')).json.machines).toMatchObject([{ label: 'good' }]);
  const calls = ollama.calls.length;
  expect([(await ask('2k')).json.settings.context, ollama.calls.length]).toEqual([2048, calls]);
  expect((await get('/api/fit', { model: 'other', engine: ollama.url })).status).toBe(404);
});

it('gives no verdict about this machine for a model that another one serves', async () => {
  const ollama = await startOllama();
  const get = await hubWith([ollama.url]);
  const { json } = await get('/api/fit', { model: 'tiny' });
  expect([json.machines, json.notes.at(-1)]).toEqual([[], expect.stringContaining('another machine')]);
  expect((await get('/api/fit', { model: 'tiny', memory: '8g' })).json.machines).toHaveLength(1);
});

it('has only other machines to judge when it has none of its own', async () => {
  const get = await hubWith(null);
  const { json } = await get('/api/fit', { size: '1g' });
  expect([json.machines, json.notes.at(-1)]).toEqual([[], expect.stringContaining('no machine of its own')]);
});

it('says what is wrong with a question', async () => {
  const get = await hubWith();
  for (const [query, problem] of [
    ['', 'Name a model'],
    ['size=1g&model=shape:smollm2-135m', 'one or the other'],
    ['size=40', 'size must be a size with its unit'],
    ['size=0GB', 'size must be'],
    ['size=1g&memory=-8g', 'memory must be'],
    ['size=1g&context=0', 'context must be a whole number from 1 to 2,097,152'],
    ['size=1g&streams=1.5', 'streams must be'],
    ['size=1g&kv_type=q3', 'kv_type must be one of f16'],
    ['size=1g&usable_share=90', 'usable_share must be'],
    ['size=1g&kv_type=q8_0&flash_attention=false', 'needs flash attention'],
    ['size=1g&memory=8g&gpus=0', "this machine's CPU"],
  ]) {
    const { status, json } = await get('/api/fit', query);
    expect([status, json.error?.message], query).toEqual([400, expect.stringContaining(problem as string)]);
  }
});

it('answers for every machine by its own memory and overrides, and says which it cannot ask', async () => {
  const get = await hubWith();
  await get.add('small', { machine: aBox([aCard(8)]) });
  const declared = { fields: {}, gpu: { memory_bytes: 48 * GIB } };
  await get.add('corrected', { machine: aBox([aCard(8)]), settings: { declared } });
  (await get.add('away', { machine: aBox([aCard(80)]) })).leave();
  await get.add('new');
  const { machines, notes } = fitReportSchema.parse((await get('/api/fit', { size: '12GiB' })).json);
  expect(
    machines.map(({ machine, label, memory_bytes, offline }) => [machine, label, memory_bytes / GIB, offline]),
  ).toEqual([
    ['box', 'risk', 24, undefined],
    ['small', 'fail', 8, undefined],
    ['corrected', 'good', 48, undefined],
    ['away', 'good', 80, true],
  ]);
  expect(notes).toContainEqual(expect.stringContaining('no answer for new'));
  const named = await get('/api/fit', 'size=12GiB&machine=away,SMALL');
  expect(named.json.machines.map(({ machine }: MachineFit) => machine)).toEqual(['away', 'small']);
  expect((await get('/api/fit', 'size=1g&machine=none')).json.error.message).toContain('no machine "none"');
});

it("goes by each machine's own free memory and bandwidth, and probes none that is being timed", async () => {
  const get = await hubWith(null);
  const probes: string[] = [];
  const add = (name: string, gb_s: number, free: number) => {
    const bandwidth = answer(READ_BANDWIDTH, async () => {
      probes.push(name);
      return { gb_s, source: 'probe' as const, quiet: true };
    });
    return get.add(name, {
      machine: aBox([]),
      handlers: [bandwidth, answer(READ_FREE_MEMORY, async () => free * GIB)],
    });
  };
  await add('slow', 50, 60);
  await add('crowded', 200, 1);
  get.fleet.busy.add((await add('timed', 100, 60)).id);
  const { machines } = fitReportSchema.parse((await get('/api/fit', { model: 'shape:llama3.1-8b' })).json);
  expect(machines.map(({ speed }) => speed?.bandwidth_gb_s)).toEqual([50, 200, undefined]);
  expect(machines.map(({ notes }) => /is free right now/.test(notes.join()))).toEqual([false, true, false]);
  expect(probes.sort()).toEqual(['crowded', 'slow']);
});

it("reads a model on the machine that has it, and says that another's copy differs", async () => {
  const get = await hubWith(null);
  const add = (name: string, quantization: string) => {
    const read = answer(READ_MODEL, async () => ({ anatomy: { ...aModel(), quantization }, elsewhere: null }));
    const engines = [anEngine('ollama', [{ name: 'private:latest', quantization }])];
    return get.add(name, { machine: aBox([aCard(24)]), engines, handlers: [read] });
  };
  await add('mac', 'Q4_K_M');
  await add('rtx', 'Q8_0');
  const { json } = await get('/api/fit', { model: 'private', speed: 'false' });
  expect([json.model.quantization, json.machines.length]).toEqual(['Q4_K_M', 2]);
  expect(json.notes).toContainEqual(expect.stringContaining('On rtx that name is Q8_0'));
  expect((await get('/api/fit', { model: 'private', machine: 'rtx' })).json.model.quantization).toBe('Q8_0');
});

it('takes no figure for the system memory of a machine that has only declared its GPU', async () => {
  const get = await hubWith(null);
  await get.add('new', { settings: { declared: { fields: {}, gpu: { name: 'Card', memory_bytes: 8 * GIB } } } });
  const ask = async (query: object) => (await get('/api/fit', { model: 'shape:llama3.1-8b', ...query })).json;
  expect((await ask({ gpu_layers: '10' })).machines).toMatchObject([{ label: 'good', offline: true }]);
  expect(await ask({ gpus: '0' })).toMatchObject({
    machines: [],
    notes: [expect.stringContaining('no answer for new')],
  });
});
