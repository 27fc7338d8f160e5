import { expect, test } from 'vitest';
import { NAMES } from '../../../test/support/trends.ts';
import { targetOfMemory } from '../fit/targets.ts';
import { fitPublished, weightsBytesOf } from './published-fit.ts';

const GIB = 2 ** 30;
const factsOf = (model: string) => NAMES.entries.model[model]?.architecture ?? {};

function fitOn(gib: number, ...pairs: string[]) {
  const published = pairs.map((pair) => ({ model: pair.split(' ')[0] ?? '', precision: pair.split(' ')[1] ?? '' }));
  return fitPublished(published, [{ target: targetOfMemory(gib * GIB).target, doubt: null }], NAMES);
}

test('weights are parameters times bits, with the two tables in 16', () => {
  const tables = 2 * 128_256 * 8192;
  expect(weightsBytesOf(factsOf('llama70b'), 'fp8', NAMES)).toBe(70.6e9 + tables);
  expect(weightsBytesOf(factsOf('llama70b'), 'bf16', NAMES)).toBe(141.2e9);
  expect(weightsBytesOf(factsOf('llama70b'), 'q8_0', NAMES)).toBe((70.6e9 * 8.5) / 8);
  expect(weightsBytesOf(factsOf('llama70b'), 'constructor', NAMES)).toBeUndefined();
});

test('each precision has its own verdict, the smallest first', () => {
  const [machine] = fitOn(90, 'dsr1 fp4', 'llama70b fp8', 'llama70b fp4').machines;
  expect(machine?.verdicts.map(({ model, precision, label }) => `${model} ${precision} ${label}`)).toEqual([
    'llama70b fp4 good',
    'llama70b fp8 risk',
    'dsr1 fp4 fail',
  ]);
  // 80 layers of 8 heads of 128, keys and values, in two bytes.
  const least = 70.6e9 + 2 * 128_256 * 8192 + 9216 * 80 * 8 * 128 * 4;
  expect((machine?.verdicts[1]?.peak_bytes ?? 0) - least).toSatisfy((rest: number) => rest > 0 && rest < 2 * GIB);
});

test('a model with only a count goes by size, and one with none is named', () => {
  const { machines, unsized } = fitOn(24, 'minimaxm3 fp8', 'kimik3 fp4', 'kimik3 fp8', 'dsr1 unknown');
  expect(machines[0]?.verdicts).toMatchObject([{ basis: 'size', peak_bytes: 1.7 * 427e9 }]);
  expect(unsized).toEqual(['dsr1', 'kimik3']);
});

test("each shipped architecture's layers add up to its parameters", () => {
  const whole = Object.entries(NAMES.entries.model).filter(([, { architecture }]) => architecture?.layers);
  expect(whole.length).toBeGreaterThan(10);
  for (const [key, { architecture: facts = {}, sources }] of whole) {
    const { layers = 0, width = 0, vocabulary = 0, experts = 0, feed_forward = 0, expert_feed_forward = 0 } = facts;
    const dense = experts ? (facts.dense_layers ?? 0) : layers;
    const mlp = 3 * width * (dense * feed_forward + (layers - dense) * experts * expert_feed_forward);
    // Attention is the rest.
    const share = (mlp + vocabulary * width) / 1e9 / (facts.parameters_b ?? 0);
    expect(share, key).toBeGreaterThan(experts ? 0.92 : 0.75);
    expect(share, key).toBeLessThan(1.02);
    expect(sources?.length, key).toBeGreaterThan(0);
  }
});
