import { resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { aResult, resolved } from '../../../test/support/records.ts';
import type { EngineInfo, ModelInfo } from '../../core/catalog.ts';
import { firstLapLane, firstSweep } from './first-lap.ts';
import { findLanes, pairLanes } from './lanes.ts';

function engine(kind: string, address: string, ...models: Partial<ModelInfo>[]): EngineInfo {
  const usual = { quantization: null, size_bytes: 1e9, digest: null, generates_text: true, remote: false };
  const full = models.map((model) => ({ name: 'm', ...usual, synthetic: false, ready: true, ...model }));
  return { address, kind, framework: null, version: null, models: full, problem: null };
}

const LOCAL = 'http://127.0.0.1:11434';

it('pairs models with addresses', () => {
  const pairs = (models: string, urls: string) =>
    pairLanes([...models], [...urls]).map((lane) => lane.model + lane.engine);
  expect([pairs('ab', 'X'), pairs('a', 'XY'), pairs('ab', 'XY')]).toEqual([
    ['aX', 'bX'],
    ['aX', 'aY'],
    ['aX', 'bY'],
  ]);
  expect(() => pairs('abc', 'XY')).toThrow(/cannot be paired/);
});

it('finds the engine that has a model', async () => {
  const found = async () => [
    engine('openai', 'http://a', { name: 'org/qwen' }),
    engine('ollama', LOCAL, { name: 'tiny:latest' }),
  ];
  expect(await findLanes(['tiny', 'org/qwen', 'my.gguf', 'shape:x'], found)).toEqual([
    { engine: LOCAL, model: 'tiny' },
    { engine: 'http://a', model: 'org/qwen' },
    { engine: 'builtin', model: resolve('my.gguf') },
    { engine: 'builtin', model: 'shape:x' },
  ]);
  await expect(findLanes(['nope'], found)).rejects.toThrow(/"nope".*org\/qwen, tiny:latest.*--url/);
});

describe('the first lap', () => {
  it("takes Ollama's smallest local text model", () => {
    const models = [
      { name: 'medium', size_bytes: 2e9 },
      { name: 'small', size_bytes: 1e9 },
      { name: 'embed', size_bytes: 1e8, generates_text: false },
      { name: 'cloud', size_bytes: 300, remote: true },
    ];
    expect(firstLapLane([engine('ollama', LOCAL, ...models)])).toEqual({ engine: LOCAL, model: 'small' });
  });

  it.each([
    ['a model of 5 GB', engine('ollama', LOCAL, { size_bytes: 5e9 })],
    ["another machine's Ollama", engine('ollama', 'http://box.invalid:11434', {})],
    ['another kind of server', engine('openai', LOCAL, {})],
  ])('takes a shape over %s', (_, found) => {
    expect(firstLapLane([found])).toEqual({ engine: 'builtin', model: 'shape:smollm2-135m' });
  });

  it('sweeps less on a slower machine', () => {
    const sweepAt = (mean_tpot_ms: number) =>
      firstSweep(firstLapLane([]), resolved(aResult({ metrics: { mean_tpot_ms, mean_ttft_ms: 4 * mean_tpot_ms } })));
    expect(sweepAt(2)).toMatchObject({ osl: 128, concurrency: [1, 2, 4, 8] });
    expect(sweepAt(200)).toMatchObject({ osl: 16, concurrency: [1, 2, 4] });
  });
});
