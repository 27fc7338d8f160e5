import { expect, test } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import { shippedRegistry } from '../../store/registry.ts';
import type { EngineInfo } from '../catalog.ts';
import { advertOf, matchModel } from './match.ts';

const registry = shippedRegistry();

function pick(written: string, ...engines: EngineInfo[]): string {
  const match = matchModel(written, engines, registry);
  return match.status === 'found' ? match.model : match.status;
}

const SHAPE_FILE = { name: '/m/shape-smollm2-135m-q8_0.gguf', synthetic: true };
const REPO = 'bartowski/SmolLM2-135M-Instruct-GGUF';

test.each([
  ['Llama3.2', 'ollama', 'llama3.2:latest'],
  ['llama3.3:70b', 'ollama', 'llama3.3:latest'],
  ['llama3.3:70b', 'vllm', 'nvidia/Llama-3.3-70B-Instruct-FP8'],
  ['llama70b', 'llama.cpp', 'C:\\m\\Llama-3.3-70B-Instruct-Q4_K_M-00001-of-00002.gguf'],
  ['llama3.1:8b-instruct-q8_0', 'llama.cpp', 'Meta-Llama-3.1-8B-Instruct.Q8_0.gguf'],
  ['qwen3:8b', 'builtin', 'hf:Qwen/Qwen3-8B-GGUF:Q4_K_M'],
  ['mine-q4_0', 'llama.cpp', '/m/Mine-Q4_0.gguf'],
  ['./here/mine.gguf', 'llama.cpp', '/there/mine.gguf'],
  ['Mine-7B', 'vllm', 'someone/Mine-7B'],
  [`hf:${REPO}:Q8_0`, 'ollama', `hf.co/${REPO}:q8_0`],
  [`hf:${REPO}`, 'llama.cpp', `${REPO}:Q4_K_M`],
])('%s is found on %s as %s', (written, framework, name) => {
  expect(pick(written, anEngine(framework, ['other', name]))).toBe(name);
});

test.each([
  ['dsr1', 'ollama', 'deepseek-r1:70b'],
  ['deepseek-r1:70b', 'vllm', 'deepseek-ai/DeepSeek-R1-0528'],
  ['llama3.2', 'ollama', 'llama3.2:1b'],
  ['llama3.2', 'ollama', 'someone/llama3.2:latest'],
  ['llama3.1:8b', 'llama.cpp', 'Llama-3.1-8B-Q4_K_M.gguf'],
  ['llama3.1:8b', 'llama.cpp', 'Llama-3.1-8B-Instruct-Q4_K_M-abliterated.gguf'],
  ['llama3.3:70b-instruct-q8_0', 'llama.cpp', 'Llama-3.3-70B-Instruct-Q4_K_M.gguf'],
  ['one/Mine-7B', 'vllm', 'another/Mine-7B'],
  [`hf:${REPO}:Q8_0`, 'ollama', `hf.co/${REPO}:Q4_K_M`],
  ['shape:qwen3-8b', 'ollama', 'qwen3:8b'],
  ['shape:smollm2-135m', 'llama.cpp', 'SmolLM2-135M-Q8_0.gguf'],
])('%s is not %s’s %s', (written, framework, name) => {
  expect(pick(written, anEngine(framework, [name]))).toBe('missing');
});

test('a shape is found by its file, in its own quantisation alone, and never stands for a trained model', () => {
  const server = anEngine('llama.cpp', [SHAPE_FILE]);
  expect(pick('shape:smollm2-135m', server)).toBe(SHAPE_FILE.name);
  expect(pick('shape:smollm2-135m:Q4_0', server)).toBe('missing');
  expect(pick('qwen3:8b', anEngine('llama.cpp', [{ name: 'Qwen3-8B-Q8_0.gguf', synthetic: true }]))).toBe('missing');
});

test('the very name wins over an alias on an earlier engine, and a broken engine is passed over', () => {
  const [vllm, ollama] = [anEngine('vllm', ['Qwen/Qwen3-8B']), anEngine('ollama', ['qwen3:8b'])];
  expect(pick('qwen3:8b', vllm, ollama)).toBe('qwen3:8b');
  expect(pick('qwen3:8b', vllm, { ...ollama, problem: 'It is down.' })).toBe('Qwen/Qwen3-8B');
  expect(matchModel('qwen3:8b', [vllm]).status).toBe('missing');
});

test('two candidates are no match, unless they are tags of one manifest', () => {
  const tags = (digest: string): EngineInfo =>
    anEngine('ollama', [
      { name: 'llama3.3:70b', digest: 'a' },
      { name: 'llama3.3:latest', digest },
    ]);
  expect(pick('llama70b', tags('b'))).toBe('ambiguous');
  expect(pick('llama70b', tags('a'))).toBe('llama3.3:70b');
});

test('cloud and embedding models are never chosen', () => {
  const engine = anEngine('ollama', [
    { name: 'a', remote: true },
    { name: 'b', generates_text: false },
  ]);
  expect([pick('a', engine), pick('b', engine)]).toEqual(['missing', 'missing']);
});

test('the built-in engine fetches what no engine has yet', () => {
  const builtin = anEngine('builtin', [{ name: 'shape:smollm2-135m', synthetic: true }]);
  expect(matchModel(`hf:${REPO}`, [builtin])).toMatchObject({ status: 'found', model: `hf:${REPO}`, info: null });
  expect(pick(`hf:${REPO}`, builtin, anEngine('ollama', [`hf.co/${REPO}:latest`]))).toBe(`hf.co/${REPO}:latest`);
  expect(pick('shape:smollm2-135m:Q4_0', builtin)).toBe('shape:smollm2-135m:Q4_0');
  expect(pick('shape:none', builtin)).toBe('missing');
});

test('a lane’s own name is looked up as its engine would, with no alias', () => {
  expect(advertOf(anEngine('ollama', ['llama3.3:latest']), 'llama3.3')?.name).toBe('llama3.3:latest');
  expect(advertOf(anEngine('ollama', ['llama3.3:latest']), 'llama3.3:70b')).toBeNull();
  expect(advertOf(anEngine('llama.cpp', ['/m/a.gguf']), 'a')?.name).toBe('/m/a.gguf');
});
