import { posix, win32 } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import { shippedRegistry } from '../../store/registry.ts';
import type { EngineInfo } from '../catalog.ts';
import { isModelNamed, modelNameFault } from './fetchable.ts';
import { policyVerdict, syncableIn } from './model-policy.ts';
import { modelRows } from './model-table.ts';

function tableOf(fleet: Record<string, EngineInfo[]>, required: string[]) {
  const machines = Object.entries(fleet).map(([name, engines]) => {
    return { id: name, name, engines, online: name !== 'offline', excluded: name === 'excluded' };
  });
  return { machines, models: modelRows(machines, required, shippedRegistry()), checkpoints: [] };
}

test.each([
  'llama3.2',
  'me/mine:1b-q4_K_M',
  'hf.co/acme/x-GGUF:Q8_0',
  'hf:acme/x-GGUF:x.Q8_0.gguf',
  'shape:smollm2-135m',
])('%s is a name', (name) => expect(modelNameFault(name)).toBeNull());

test('no name that is taken leads out of a folder', () => {
  const pieces = fc.constantFrom('..', '.', '/', '\\', ':', 'a', 'b', 'C:', '%2e', '~', '\0', ' ');
  const names = fc.tuple(fc.constantFrom('', 'hf:', 'hf:a/', 'hf:a/b:', 'shape:'), fc.array(pieces, { maxLength: 6 }));
  fc.assert(
    fc.property(names, ([opening, rest]) => {
      const name = opening + rest.join('');
      if (modelNameFault(name) !== null) return;
      for (const path of [posix, win32]) {
        expect(path.join('models', ...name.split(':')).startsWith(`models${path.sep}`)).toBe(true);
      }
      expect(name.split(/[/:\\]/)).not.toContain('..');
    }),
    { numRuns: 3000 },
  );
});

test.each([
  ['llama3.2:latest', 'Llama3.2', true],
  ['llama3.2:3b', 'llama3.2', false],
  ['me/llama3.2:latest', 'llama3.2', false],
  ['hf:acme/x:Q8_0', 'hf:ACME/x', true],
  ['hf:acme/x:Q8_0', 'hf:acme/x:x-Q8_0.gguf', true],
  ['hf:acme/x:Q8_0', 'hf:acme/x:Q4_K_M', false],
  ['hf:acme/x:F16', 'hf:acme/x:BF16', false],
])('whether %s is %s', (listed, wanted, is) => expect(isModelNamed(listed, wanted)).toBe(is));

test('a cell is present, missing or unknown, and says why it cannot be synced', () => {
  const table = tableOf(
    {
      has: [anEngine('ollama', ['llama3.1:8b', 'extra:1b', { name: 'big:cloud', remote: true }])],
      serves: [anEngine('vllm', ['meta-llama/Llama-3.1-8B-Instruct'])],
      lacks: [anEngine('ollama', [])],
      bare: [anEngine('builtin', [{ name: 'shape:smollm2-135m', ready: false }])],
      down: [{ ...anEngine('ollama', []), problem: 'It does not answer.' }],
      offline: [anEngine('ollama', ['llama3.1:8b'])],
      excluded: [anEngine('ollama', [])],
    },
    ['llama3.1:8b'],
  );
  expect(table.models.map(({ name }) => name)).toEqual(['llama3.1:8b', 'extra:1b']);
  expect(table.models[0]?.cells).toMatchObject([
    { state: 'present', copies: [{ can_delete: true }] },
    { state: 'present', copies: [{ can_delete: false }] },
    { state: 'missing', can_sync: true },
    { state: 'missing', can_sync: false, reason: expect.stringMatching(/^Only Ollama fetches/) },
    { state: 'unknown', reason: 'It does not answer.' },
    { state: 'unknown', can_sync: false, copies: [{ name: 'llama3.1:8b' }] },
    { state: 'missing' },
  ]);
  expect(syncableIn(table)).toBe(1);
  expect(policyVerdict(table)).toBe('1 model is required: 2 machines lack it, and 2 machines could not be checked.');
});

test('one tag with two digests is called out', () => {
  const holding = (digest: string) => [anEngine('ollama', [{ name: 'a:1b', quantization: 'Q8_0', digest }])];
  expect(tableOf({ x: holding('11'), y: holding('11') }, []).models[0]?.difference).toBeNull();
  expect(tableOf({ x: holding('11'), y: holding('22') }, []).models[0]?.difference).toMatch(
    /digest: 11 \(x\), 22 \(y\)/,
  );
});
