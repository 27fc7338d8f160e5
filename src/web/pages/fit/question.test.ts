import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Alternative } from '../../../core/fit/report.ts';
import { commandLine } from '../../../core/shell-words.ts';
import { aboutTyped, changeOf, commandOf, fitSearch } from './question.ts';

test.skipIf(process.platform === 'win32')('a shell reads back each word as it was', () => {
  const unit = fc.constantFrom(...`ab=~*?!#$&;|<>(){}[]\\'"\` \né`);
  const words = fc.sample(fc.string({ unit }), 300);
  const printed = execFileSync('sh', ['-c', commandLine(['printf', String.raw`%s\0`, ...words])], { encoding: 'utf8' });
  expect(printed.split('\0').slice(0, -1)).toEqual(words);
});

test.each([
  [{ model: 'shape:a', engine: 'builtin', kv_type: 'q8_0', gpu_layers: 0 }, 'shape:a --kv-type q8_0 --gpu-layers 0'],
  [{ model: 'a:8b', engine: 'http://localhost:1' }, 'a:8b --url http://localhost:1'],
  [{ size: '40 GiB', memory: '64g' }, "--size '40 GiB' --memory 64g"],
  [{ model: '--json', context: 512 }, '--context 512 -- --json'],
] as const)('writes %j as a command', (question, words) => {
  expect(commandOf(question)).toBe(`pitwall fit ${words}`);
});

test('a mangled address keeps what can be read', () => {
  const search = { model: ' a ', size: '1g', context: '8k', streams: '0', kv_type: 'constructor', gpus: '1.5' };
  expect(fitSearch(search)).toEqual({ model: 'a', context: 8192 });
  expect(fitSearch({ size: '1g', engine: 'builtin', context: '', gpu_layers: '0' })).toEqual({
    size: '1g',
    gpu_layers: 0,
  });
});

test('a size is told from a name, and from a count of parameters', () => {
  for (const size of ['40GB', '40 GiB', '40g', '4.7GB', '700MB']) expect(aboutTyped(size)).toEqual({ size });
  for (const model of ['70b', '135m', 'llama3.3:70b', 'Qwen/Qwen3-8B']) expect(aboutTyped(model)).toEqual({ model });
});

test('a real sibling replaces the model, and is not estimated or looked for on the same engine', () => {
  const before = { model: 'a:q8', engine: 'http://localhost:1', streams: 2, gpu_layers: 3 };
  const after = (change: Alternative['change']) => ({ ...before, ...changeOf({ change } as Alternative) });
  expect(after({ model: 'a:q4', quantization: 'Q4_0', context: 4096 })).toEqual({
    model: 'a:q4',
    gpu_layers: 3,
    streams: 2,
    context: 4096,
  });
  expect(after({ quantization: 'Q4_0' })).toEqual({ ...before, quantization: 'Q4_0' });
  expect(after({ size: 5e9 })).toEqual({ size: '5000000000', streams: 2 });
});
