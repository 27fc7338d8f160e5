import { expect, test } from 'vitest';
import { blocksOf, summaryOf } from './blocks.ts';
import { linesOf, matching } from './log-lines.ts';

test('a log reads as a terminal left it, and its lines keep their numbers when searched', () => {
  const lines = linesOf('\u001b[1;32mINFO\u001b[0m up\r\n10%\r50%\r100%\nbell\u0007 (Error.*\n');
  expect(lines.map(({ text }) => text)).toEqual(['INFO up', '100%', 'bell\\x07 (Error.*']);
  expect(matching(lines, '(error.*').map(({ number }) => number)).toEqual([3]);
});

test('a diagram has a block for dense layers and one for experts, and draws nothing unknown', () => {
  const facts = {
    layers: 60,
    dense_layers: 3,
    linear_layers: 45,
    heads: 32,
    kv_heads: 2,
    experts: 512,
    active_experts: 10,
  };
  const [dense, routed] = blocksOf(facts);
  expect([dense?.layers, dense?.feedForward.details, routed?.layers]).toEqual([3, [], 57]);
  expect(routed?.attention).toMatchObject([
    { title: 'Linear attention' },
    { title: 'Grouped-query attention', details: ['32 heads, 2 KV', 'in 15 of 60 layers'] },
  ]);
  expect(blocksOf({ parameters_b: 1600 })).toEqual([]);
  expect(summaryOf({ parameters_b: 1600, active_parameters_b: 49 })).toBe('1.6T parameters, 49B active');
});
