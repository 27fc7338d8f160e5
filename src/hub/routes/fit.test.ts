import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { aBox, aCard, GIB } from '../../../test/support/anatomies.ts';
import { startOllama } from '../../../test/support/fake-ollama.ts';
import { tinyLlama, writeGguf } from '../../../test/support/gguf.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import type { Agent } from '../../agent/agent.ts';
import { fitHardwareSchema, fitReportSchema } from '../../core/fit/report.ts';
import { isEngineHere } from '../../machine/engine-process.ts';
import { listEngines } from '../../services/engines.ts';
import { predictSpeed } from '../../services/fit/speed.ts';
import { openStore } from '../../store/open.ts';
import { createApp } from '../app.ts';
import { Credentials } from '../credentials.ts';
import type { Dispatcher } from '../dispatcher.ts';

vi.mock('../../machine/engine-process.ts', { spy: true });
vi.mock('../../services/fit/speed.ts', { spy: true });
beforeEach(() => void vi.clearAllMocks());

/** A hub on a machine with one 24 GiB card. `engines` of null leaves it with no machine. */
async function hubWith(engines: string[] | null = [], isBusy = false) {
  const store = await openStore(tempFolder());
  onTestFinished(() => store.destroy());
  const machine = aBox([aCard(24, { bandwidth_gb_s: 1000 })]);
  const advertise = async () => ({ machine, engines: await listEngines(engines ?? [], {}) });
  const agent = engines && ({ machine, engines: async () => (await advertise()).engines } as Agent);
  const services = { store, dispatcher: { isBusy } as Dispatcher, agent, onWatcher: () => {} };
  const app = createApp(services, new Credentials('token'), false);
  return async (path: string, query: Record<string, string> | string = {}) => {
    const headers = { host: 'localhost', authorization: 'Bearer token' };
    const response = await app.request(`${path}?${new URLSearchParams(query)}`, { headers });
    return { status: response.status, json: JSON.parse(await response.text()) };
  };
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
