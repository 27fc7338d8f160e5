import { expect, test } from 'vitest';
import { aQuestion } from '../../../test/support/curves-by-hand.ts';
import { aResult, resolved } from '../../../test/support/records.ts';
import { shippedRegistry } from '../../store/registry.ts';
import type { RawResult } from '../result.ts';
import { collect } from './collect.ts';
import { seriesLabels } from './names.ts';

const seriesOf = (...rows: Partial<RawResult>[]) => collect(rows.map(aResult).map(resolved), shippedRegistry()).series;
const conditionsOf = (...rows: Partial<RawResult>[]) => seriesOf(...rows).map(({ conditions }) => conditions);

const asking = (fields: object) => ({ workload: { ...aResult().workload, ...fields } }) as Partial<RawResult>;
const at = (lane: number, port: number) =>
  ({ lane, engine: { url: `http://127.0.0.1:${port}` } }) as Partial<RawResult>;

test('sweeps that asked for different work are different series, which take one price', () => {
  const asked = [{ api: 'completions' }, { arrival: 'poisson' }, { temperature: 0 }];
  const bodies = ['low', 'high'].map((effort) => ({ extra_body: { effort } }));
  const series = seriesOf({}, { workload: null }, ...[...asked, ...bodies].map(asking));
  expect(series.map(({ conditions }) => conditions)).toEqual([
    ...[undefined, 'completions API', 'poisson arrivals', 'temperature 0'],
    ...['with effort', 'with effort'],
  ]);
  const recipe = (api: string) => ({ method: 'inferencex', ...asking({ api, temperature: 0 }) });
  expect(conditionsOf(recipe('completions'), recipe('chat'))).toEqual([undefined, 'chat API']);
  expect(new Set(seriesLabels(series, aQuestion().names).values()).size).toBe(6);
  expect(new Set(series.map(({ price_key }) => price_key)).size).toBe(1);
});

test("a plan's labelled entries are a series each from night to night, and a whole run's label parts nothing", () => {
  const night = (run_id: string, port: number) => [
    { run_id, label: 'one slot', ...at(0, port) },
    { run_id, label: 'two slots', ...at(1, port + 1) },
  ];
  expect(conditionsOf(...night('a', 1), ...night('b', 3))).toEqual(['one slot', 'two slots']);
  expect(conditionsOf({ run_id: 'a', label: 'before' }, { run_id: 'b', label: 'after' })).toEqual([undefined]);
});

test('two engines on one machine are two series, and two loads on one engine are one', () => {
  expect(conditionsOf(at(0, 1), at(1, 1), at(2, 2))).toEqual(['lane 1', 'lane 3']);
  expect(conditionsOf(at(0, 1), at(1, 1))).toEqual([undefined]);
});

test("a tool's settings part its run where they differ, but parallelism and InferenceX's recipes do not", () => {
  const row = (method: string, setup: RawResult['setup']) =>
    ({ method, setup, workload: null, source: { format: method } }) as Partial<RawResult>;
  const tests = [0, 1].map((flash_attn) => row('llama-bench', { depth: 512, n_threads: 8, flash_attn }));
  expect(conditionsOf(...tests)).toEqual(['depth 512 · flash_attn 0', 'depth 512 · flash_attn 1']);
  expect(conditionsOf(row('sglang-bench', { tp: 1 }), row('sglang-bench', { tp: 2 }))).toEqual([undefined]);
  expect(conditionsOf(row('inferencex', { decode_gpus: 8 }), row('inferencex', {}))).toEqual([undefined]);
});

test("a tool's result has the engine's version that the tool noted", () => {
  const { points } = collect([resolved(aResult({ details: { version: 'b7000' } }))], shippedRegistry());
  expect(points[0]?.version).toBe('b7000');
});
