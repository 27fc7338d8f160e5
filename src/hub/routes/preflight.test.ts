import { expect, it } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import { aBox, aCard, aModel } from '../../../test/support/anatomies.ts';
import { hubRoutes, type MadeUp } from '../../../test/support/hub-routes.ts';
import { answer } from '../../agent/link/caller.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { READ_MODEL } from '../../core/fleet/fit.ts';
import { preflightSchema } from '../../core/fleet/preflight.ts';
import { preflightRoutes } from './preflight.ts';

const OLLAMA = anEngine('ollama', [{ name: 'qwen3:8b', quantization: 'Q4_K_M', digest: 'aaa' }]);
const READ = answer(READ_MODEL, async () => ({ anatomy: aModel(), elsewhere: null }));

/** Each machine has a 24 GiB card and that Ollama, unless it is told otherwise. */
async function fleetOf(machines: Record<string, MadeUp>) {
  const hub = await hubRoutes(preflightRoutes);
  const added: Record<string, { id: string; leave(): void }> = {};
  for (const [name, own] of Object.entries(machines)) {
    added[name] = await hub.add(name, { machine: aBox([aCard(24)]), engines: [OLLAMA], handlers: [READ], ...own });
  }
  async function check(lane: object = {}, spec: object = {}) {
    const lanes = Object.keys(machines).map((machine) => ({
      machine,
      engine: OLLAMA.address,
      model: 'qwen3:8b',
      ...lane,
    }));
    return preflightSchema.parse((await hub.request('/api/preflight', { kind: 'race', lanes, ...spec })).json);
  }
  return { ...hub, added, check };
}

const saying = (text: string) => expect.stringContaining(text);

it('finds nothing against machines that are ready', async () => {
  const { findings, lanes } = await (await fleetOf({ mac: {}, rtx: {} })).check();
  expect(findings).toEqual([]);
  expect(lanes).toMatchObject([0, 1].map(() => ({ ready: true, fit: { label: 'good', streams: 1 } })));
});

it('names what is unreachable, busy or excluded, and blocks only those lanes that cannot run', async () => {
  const { check, added, fleet } = await fleetOf({
    fine: {},
    gone: {},
    new: { machine: undefined },
    old: {},
    working: {},
    spare: { settings: { excluded: true } },
  });
  for (const name of ['gone', 'old']) added[name]?.leave();
  fleet.setFault(added.old?.id as string, { code: 'version', severity: 'error', message: 'Update its agent.' });
  fleet.busy.add(added.working?.id as string);
  const { findings, lanes } = await check();
  expect(lanes.map(({ ready }) => ready)).toEqual([true, false, false, false, false, true]);
  expect(findings).toMatchObject([
    {
      code: 'unreachable',
      machine: 'gone',
      message: expect.stringContaining('gone is offline. Start `pitwall agent` on it.'),
      fix: null,
    },
    { code: 'unreachable', machine: 'new', message: saying('has never connected. Run `pitwall machines enrol new`') },
    { code: 'unreachable', machine: 'old', message: 'old is offline. Update its agent.' },
    { code: 'busy', machine: 'working' },
    { code: 'excluded', fix: { method: 'PATCH', path: `/api/machines/${added.spare?.id}`, body: { excluded: false } } },
  ]);
});

it('offers to sync a missing model only where the engine can fetch it', async () => {
  const { check, added } = await fleetOf({ mac: { engines: [OLLAMA, anEngine('vllm', ['Qwen/Qwen3-4B'])] } });
  const body = { engine: OLLAMA.address, model: 'llama3.2:1b' };
  expect((await check(body)).findings).toMatchObject([
    {
      ...{ code: 'missing_model', blocks: true, message: saying('It has qwen3:8b') },
      fix: { method: 'POST', path: `/api/machines/${added.mac?.id}/models/sync`, body },
    },
  ]);
  expect((await check({ engine: 'http://127.0.0.1:8000' })).findings).toMatchObject([
    { code: 'missing_model', blocks: true, message: saying('It has qwen3:8b on 127.0.0.1:11434'), fix: null },
  ]);
});

it('offers to start an engine that its agent can start', async () => {
  const down = { ...OLLAMA, models: [], problem: 'Nothing answers there.' };
  const control = { name: 'ollama', can_start: true, state: 'stopped' } as EngineInfo['control'];
  const { check, added } = await fleetOf({ mac: { engines: [{ ...down, control }] }, rtx: { engines: [down] } });
  expect((await check()).findings).toMatchObject([
    { code: 'engine_down', blocks: true, fix: { path: `/api/machines/${added.mac?.id}/engines/ollama/start` } },
    { code: 'engine_down', blocks: true, message: 'On rtx: Nothing answers there.', fix: null },
  ]);
});

it('warns of a machine that is too small for the room that the job needs, and lets it run', async () => {
  const { check } = await fleetOf({ big: {}, small: { machine: aBox([aCard(4)]) } });
  const race = await check();
  expect(race.findings).toMatchObject([{ code: 'too_small', machine: 'small', blocks: false }]);
  expect(race.lanes.map(({ ready, fit }) => `${ready} ${fit?.label}`)).toEqual(['true good', 'true fail']);
  const sweep = await check({}, { kind: 'sweep', isl: 4096, concurrency: [1, 256] });
  expect(sweep.findings.map(({ machine }) => machine)).toEqual(['big', 'small']);
});

it('calls out a shared host and unlike weights, among the lanes that will run', async () => {
  const copy = (quantization: string, digest: string) => [
    anEngine('ollama', [{ name: 'qwen3:8b', quantization, digest }]),
  ];
  const machine = { ...aBox([aCard(24)]), id: 'one-host' };
  const { check, added } = await fleetOf({
    a: { machine },
    b: { machine, engines: copy('Q4_K_M', 'bbb') },
    c: { engines: copy('Q8_0', 'ccc') },
  });
  expect((await check()).findings).toMatchObject([
    { code: 'shared_host', blocks: false, message: saying('a and b share one host') },
    { code: 'different_weights', blocks: false, message: saying('Q4_K_M (a, b); Q8_0 (c)') },
    { code: 'different_weights', blocks: false, message: saying('digest: aaa (a), bbb (b)') },
  ]);
  for (const name of ['b', 'c']) added[name]?.leave();
  expect((await check()).findings.map(({ code }) => code)).toEqual(['unreachable', 'unreachable']);
});

it('refuses a machine that is not of the fleet', async () => {
  const { request } = await fleetOf({ mac: {} });
  const lanes = [{ machine: 'rtx', engine: 'builtin', model: 'shape:smollm2-135m' }];
  expect((await request('/api/preflight', { kind: 'race', lanes })).json.error.message).toContain('no machine "rtx"');
});
