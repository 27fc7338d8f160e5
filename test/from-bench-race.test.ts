// An imported override, followed from the file to the result of a race.
import { expect, test } from 'vitest';
import { asOllama } from './support/as-ollama.ts';
import { checkout } from './support/bench-race.ts';
import { fakeNvidiaSmi, GB10 } from './support/fake-nvidia.ts';
import { startOllama } from './support/fake-ollama.ts';
import { deadAddress } from './support/fake-server.ts';
import { memberOf, startAgent } from './support/fleet.ts';
import { endedRun, laneOn, SHORT_RACE, startRun } from './support/fleet-runs.ts';
import { llama70b } from './support/gguf.ts';
import { folderOf } from './support/importing.ts';
import { pitwall, startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const GIB = 2 ** 30;
const DECLARED = { hardware: 'gb10', memory_bytes: 64 * GIB, unified: false };

test.skipIf(process.platform !== 'linux')('a GB10 imported as 64 GiB discrete is obeyed, and pointed out', async () => {
  const models = [{ name: 'big:70b', size: 42.6e9, gguf: llama70b() }];
  const ollama = await asOllama(await startOllama({ models, onGpu: 1000 }));
  const hub = await startHub(['--no-agent']);
  const run = (...args: string[]) => pitwall(args, { home: hub.home });
  const { stdout } = await run('import', folderOf(checkout(await deadAddress())));
  expect(stdout).toContain('64.0 GiB and discrete, but the registry says 128 GiB and unified. It is obeyed.');
  expect(stdout).toContain('Added 2 machines, 2 required models and 2 checkpoints.');

  const { PATH } = fakeNvidiaSmi(tempFolder(), { gpus: [GB10] });
  await startAgent(hub, 'spark', ['--engine', ollama.url], { env: { PATH } });
  const { machine, problems } = await memberOf(hub, 'spark');
  const contradiction = problems.find(({ code }: { code: string }) => code === 'contradicted_override');
  expect(machine.gpus).toMatchObject([DECLARED]);
  expect(contradiction.message).toMatch(/discrete, but detection found .*unified/);
  expect((await hub.api('/api/doctor')).text).toContain(contradiction.message);

  const [fit] = (await run('fit', '--size', '10GiB', '--on', 'spark', '--json')).json.machines;
  expect(fit.usable_bytes / GIB).toBeCloseTo(0.9 * 64);
  const race = { ...SHORT_RACE, lanes: [laneOn('spark', ollama, 'big:70b')], start_deadline_s: 120 };
  // A preflight does not wait long for a model's header.
  const checked = await until(async () => (await hub.api('/api/preflight', 'POST', race)).json.lanes[0].fit);
  expect(checked.usable_bytes / GIB).toBeGreaterThan(56);
  expect(checked.usable_bytes / GIB).toBeLessThanOrEqual(64);
  const ended = await endedRun(hub, await startRun(hub, race));
  expect(ended.run.machines?.[0]?.gpus).toMatchObject([DECLARED]);
  expect(ended.results).toMatchObject([{ status: 'ok', machine: 'spark', hardware: 'gb10' }]);

  const undo = /`pitwall (machines set [^`]+)`/.exec(contradiction.message)?.[1] as string;
  expect((await run(...undo.split(' '), '--json')).json.machine.gpus).toMatchObject([{ unified: true }]);
  expect(JSON.stringify((await memberOf(hub, 'spark')).problems)).not.toContain('contradicted_override');
});
