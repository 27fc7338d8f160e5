import { expect, test } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import { aResult, resolved } from '../../../test/support/records.ts';
import { shippedRegistry } from '../../store/registry.ts';
import type { ModelInfo } from '../catalog.ts';
import { advertisedWeights, measuredWeights, type Weights, weightsDifferences } from './weights.ts';

const lane = (machine: string, framework: string, name: string, info: Partial<ModelInfo> = {}): Weights =>
  advertisedWeights(machine, name, anEngine(framework, [{ name, ...info }]), shippedRegistry());

const kinds = (...lanes: Weights[]): string[] => weightsDifferences(lanes).map(({ what }) => what);

test('one model under two engines’ names differs only in its quantisation', () => {
  const mac = lane('mac', 'ollama', 'llama3.3:70b', { quantization: 'Q4_K_M', digest: 'a' });
  const rtx = lane('rtx', 'vllm', 'nvidia/Llama-3.3-70B-Instruct-FP8');
  expect(weightsDifferences([mac, rtx, { ...mac, name: 'gb10' }])).toEqual([
    { what: 'quantization', message: expect.stringContaining('Q4_K_M (mac, gb10); FP8 (rtx)') },
  ]);
});

test('a manifest’s digest is compared with a manifest’s, and a file’s with a file’s', () => {
  const on = (framework: string, digest: string | null): Weights =>
    lane(framework, framework, 'm', { quantization: 'Q8_0', digest });
  expect(kinds(on('ollama', 'a'), on('builtin', 'sha256:b'))).toEqual([]);
  expect(kinds(on('ollama', 'a'), on('ollama', null))).toEqual([]);
  expect(kinds(on('ollama', 'a'), on('ollama', 'b'))).toEqual(['digest']);
  expect(kinds(on('llama.cpp', 'sha256:a'), on('builtin', 'sha256:b'))).toEqual(['digest']);
});

test('an unknown quantisation is no difference, and neither is its spelling', () => {
  const on = (quantization: string | null): Weights => lane('x', 'ollama', 'm', { quantization });
  expect(kinds(on('F16'), on('fp16'), on(null))).toEqual([]);
});

test('models are called different only where the registry knows both, and one digest settles it', () => {
  const message = (...lanes: Weights[]): string | undefined => weightsDifferences(lanes)[0]?.message;
  expect(message(lane('a', 'ollama', 'deepseek-r1:70b'), lane('b', 'ollama', 'deepseek-r1:671b'))).toMatch(
    /run different/,
  );
  expect(message(lane('mine on a', 'ollama', 'mine'), lane('b', 'ollama', 'yours'))).toContain(
    ': mine (a), yours (b). Unless these are the same',
  );
  const bridged = [lane('a', 'ollama', 'mine'), lane('b', 'ollama', 'yours', { digest: 'd' })];
  expect(kinds(...bridged, lane('c', 'ollama', 'mine', { digest: 'd' }))).toEqual([]);
});

test('after a run, a lane that measured nothing is not compared', () => {
  const results = ['Q8_0', 'Q4_0'].map((precision_raw, lane) => resolved(aResult({ lane, precision_raw })));
  expect(kinds(...measuredWeights(results, ['a', 'b']))).toEqual(['quantization']);
  const oneFailed = results.map((result) => (result.lane === 0 ? result : { ...result, status: 'failed' as const }));
  expect(kinds(...measuredWeights(oneFailed, ['a', 'b']))).toEqual([]);
});
