// Engine control on the real programs, through the hub's own machine.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { ControlReport } from '../src/core/fleet/control.ts';
import { ensureShape } from '../src/engines/shapes/write.ts';
import { becomesFree, freePort } from '../src/machine/server/ports.ts';
import { agentFile } from './support/control.ts';
import type { TestHub } from './support/fleet.ts';
import { findPart } from './support/parts.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { processesOf } from './support/processes.ts';
import { tempFolder } from './support/temp.ts';

const [ollama, llamaServer] = [findPart('ollama'), findPart('llama-server')];
const KEY = 'a-key-for-llama-server';
const home = tempFolder();
process.env.PITWALL_HOME = home;

describe.skipIf(!(ollama || llamaServer))('real engines', () => {
  let hub: TestHub;
  let gguf: string;
  const at = { ollama: '', llama: '' };

  beforeAll(async () => {
    gguf = await ensureShape('shape:smollm2-135m');
    for (const name of ['ollama', 'llama'] as const) at[name] = `http://127.0.0.1:${await freePort()}`;
    const env = { HOME: tempFolder(), OLLAMA_NO_CLOUD: 1 };
    const engines = {
      ollama: { address: at.ollama, command: [ollama ?? 'ollama', 'serve'], env },
      llama: { address: at.llama, command: [llamaServer ?? 'llama-server', '-m', gguf, '-c', 512], api_key_env: 'KEY' },
    };
    hub = await startHub(['--config', agentFile({ engines })], { home, env: { KEY } });
  });
  afterAll(() => hub?.stop());

  async function act(...args: string[]): Promise<ControlReport> {
    const { json } = await pitwall(['engines', ...args, '--json'], { home });
    expect(json.task).toMatchObject({ status: 'ok' });
    return json.task.outcome;
  }
  const stepsOf = ({ steps }: ControlReport) => steps.map(({ name, status }) => `${name} ${status}`);
  const running = (program = '') => processesOf(home).filter(({ command }) => command.startsWith(program));
  const RESET = ['Stop ok', 'Port free ok', 'Start ok', 'Healthy ok'];

  test.skipIf(!ollama)('Ollama keeps a model loaded over a reset, and stops with its runner', async () => {
    const loaded = async () => ((await (await fetch(`${at.ollama}/api/ps`)).json()) as { models: unknown[] }).models;
    await act('start', 'ollama');
    expect((await hub.api('/api/doctor')).text).toContain("`OLLAMA_NUM_PARALLEL: 4` to its `env` in the agent's file");
    writeFileSync(join(home, 'Modelfile'), `FROM ${gguf}\n`);
    const env = { ...process.env, HOME: home, OLLAMA_HOST: at.ollama };
    await promisify(execFile)(ollama as string, ['create', 'served', '-f', join(home, 'Modelfile')], { env });

    await act('warm', 'ollama', '--model', 'served');
    const reset = await act('reset', 'ollama');
    expect(stepsOf(reset)).toEqual([...RESET, 'Load model ok']);
    expect(reset.log_tail).toContain('llama_context');
    // Ollama writes "for ever" as a date some 290 years off.
    expect(await loaded()).toMatchObject([{ name: 'served:latest', expires_at: expect.stringMatching(/^2[3-9]/) }]);

    await act('stop', 'ollama');
    expect(await becomesFree(at.ollama, 0)).toBe(true);
    expect(running(ollama)).toEqual([]);
  });

  test.skipIf(!llamaServer)('llama-server gets its port and key from the file, and ends with the hub', async () => {
    await act('start', 'llama');
    const reset = await act('reset', 'llama');
    expect(stepsOf(reset)).toEqual(RESET);
    expect(reset.time_to_ready_ms).toBeGreaterThan(0);
    expect(reset.log_tail).toContain(at.llama);
    expect(JSON.stringify([reset, running()])).not.toContain(KEY);

    const complete = async (key: string) => {
      const body = JSON.stringify({ prompt: 'a', max_tokens: 1 });
      const headers = { authorization: `Bearer ${key}` };
      return (await fetch(`${at.llama}/v1/completions`, { method: 'POST', headers, body })).status;
    };
    expect([await complete('wrong'), await complete(KEY)]).toEqual([401, 200]);

    await hub.stop();
    expect(await becomesFree(at.llama, 0)).toBe(true);
  });
});
