import { expect, test } from 'vitest';
import { aQuestion, H200 } from '../../../../test/support/curves-by-hand.ts';
import { selectionOf } from './selection.ts';

test("a series from the user's own tool is shown beside published ones, however slow it is", () => {
  const published = ['gb300', 'gb200', 'b300', 'b200', 'h200', 'h100'].map((key) => ({ ...H200, key, hardware: key }));
  const series = [...published, { ...H200, key: 'brought', method: 'vllm-bench' }];
  const { keys } = selectionOf({}, { series, best: series, latest: [], names: aQuestion().names });
  expect([...keys]).toEqual(['brought', 'gb300', 'gb200', 'b300', 'b200']);
});
