import { afterEach, expect, test, vi } from 'vitest';
import { agentFile } from '../../test/support/control.ts';
import { type AgentFlags, agentSetup } from './agent-setup.ts';

const optionsOf = async (content: object, flags: AgentFlags = {}) =>
  (await agentSetup({ ...flags, config: agentFile(content) })).options;

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{}, {}, null],
  [{ enabled: true }, {}, { intervalMs: 1000, keep: 120 }],
  [{ interval_s: 2, buffer_len: 20 }, { telemetryInterval: 500 }, { intervalMs: 500, keep: 20 }],
  [{ enabled: true }, { telemetry: false }, null],
  [{ enabled: false, interval_s: 2 }, {}, null],
  [{ enabled: false }, { telemetryInterval: 500 }, { intervalMs: 500, keep: 120 }],
])('a flag wins over the file, and that over the environment: %j with %j', async (sampler, flags, sampling) => {
  vi.stubEnv('PITWALL_TELEMETRY', '0');
  expect((await optionsOf({ runtime_sampler: sampler }, flags)).sampling).toEqual(sampling);
});

test('each key goes to its own engine alone', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'general');
  vi.stubEnv('OWN_KEY', 'own');
  const engines = { a: { port: 1, api_key_env: 'OWN_KEY' }, b: { port: 2 } };
  const options = await optionsOf({ engines }, { engine: ['127.0.0.1:3', '127.0.0.1:1'] });
  expect(options.engines).toEqual([3, 1, 2].map((port) => `http://127.0.0.1:${port}`));
  expect(options.keys).toEqual({ 'http://127.0.0.1:1': 'own', 'http://127.0.0.1:3': 'general' });
});
