// Three agents on one host, each with a real engine of another kind, in one race.
import { expect, onTestFinished, test } from 'vitest';
import type { RunExport } from '../src/core/api.ts';
import { ensureShape } from '../src/engines/shapes/write.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { codesOf } from './support/flags.ts';
import { createToken, startAgent } from './support/fleet.ts';
import { endedRun, startRun, watchLive } from './support/fleet-runs.ts';
import { findPart } from './support/parts.ts';
import { startHub, until } from './support/pitwall.ts';
import { startLlamaServer, startRealOllama } from './support/real-engines.ts';
import { tempFolder } from './support/temp.ts';

const [ollamaBin, llamaBin, builtin] = [findPart('ollama'), findPart('llama-server'), findPart('builtin')];
const SHAPE = 'shape:smollm2-135m';
const TOKENS = 8;

// The agents share this folder, so the shape is written once.
const home = tempFolder();
process.env.PITWALL_HOME = home;

test.skipIf(!ollamaBin || !llamaBin || !builtin)(
  'Ollama, llama-server and the built-in engine race side by side, and are flagged as sharing a host',
  { timeout: 600_000 },
  async () => {
    const [gguf, hub] = await Promise.all([ensureShape(SHAPE), startHub(['--no-agent'])]);
    const ollama = await startRealOllama(ollamaBin as string, gguf, tempFolder());
    onTestFinished(ollama.stop);
    const llama = await startLlamaServer(llamaBin as string, gguf, ['--threads', '1']);
    onTestFinished(llama.stop);
    const lanes = [
      { machine: 'studio', engine: ollama.url, model: ollama.model },
      { machine: 'rtx', engine: llama.url, model: llama.model },
      { machine: 'gb10', engine: 'builtin', model: SHAPE },
    ];
    const options = { token: await createToken(hub), home, env: { PITWALL_TELEMETRY: '1' } };
    for (const { machine, engine } of lanes) {
      await startAgent(hub, machine, engine === 'builtin' ? [] : ['--engine', engine], options);
    }

    const live = await watchLive(hub);
    const race = { kind: 'race', isl: [16], max_tokens: TOKENS, repeat: 2, start_deadline_s: 240 };
    const id = await startRun(hub, { ...race, lanes });
    const page = chromiumPath && (await openPage(hub.signInUrl));
    if (page) await page.goto(`${hub.url}/race?run=${id}`);
    await until(() => live.messages.some(({ type }) => type === 'ended'), 500_000);
    live.stop();

    const { run, results } = await endedRun(hub, id);
    expect(run).toMatchObject({ status: 'ok', error: null });
    expect(results.map(({ engine }) => engine?.kind)).toEqual(['ollama', 'openai', 'builtin']);
    const { spans = [], samples = [] }: RunExport = (await hub.api(`/api/runs/${id}/export`)).json;
    for (const [lane, result] of results.entries()) {
      const { id: machine_id, name } = run.machines?.[lane] ?? {};
      expect(result).toMatchObject({ machine: name, machine_id, metrics: { completed: 2 } });
      expect(result.metrics.total_output_tokens).toBe(2 * TOKENS);
      expect(result.metrics.median_intvty).toBeGreaterThan(0);
      // It is one file, though each engine has its own name for it and its own kind of digest.
      expect(codesOf(result).filter((code) => /^(shared_host|different_)/.test(code))).toEqual(['shared_host']);
      expect(live.messages).toContainEqual(expect.objectContaining({ type: 'text', lane }));
      expect(spans).toContainEqual(expect.objectContaining({ lane, phase: 'measuring', result_id: result.id }));
      expect(samples).toContainEqual(expect.objectContaining({ machine: lane }));
    }

    if (!page) return;
    await textOf(page.getByRole('list', { name: 'Cautions' })).toContain('Shared host');
    await textOf(page.getByRole('main')).toMatch(/studio.*rtx.*gb10/);
    await expectUsable(page);
  },
);
