import { expect, it } from 'vitest';
import { aResult } from '../../../test/support/records.ts';
import { withChanges } from '../../core/registry/change.ts';
import { choosePrices } from '../../core/registry/cost.ts';
import { resolveResult } from '../../core/registry/resolve.ts';
import type { RawResult } from '../../core/result.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { CostNotes } from './cost-notes.ts';
import { byRun, RESULT_COLUMNS } from './results.ts';

const registry = withChanges(shippedRegistry(), [
  { kind: 'gpu', key: 'box', entry: { prices: { '2026-08': { hyperscaler: 1 } } } },
]);
const read = (fields: Partial<RawResult>) =>
  resolveResult(aResult({ engine: null, gpus: null, metrics: { total_token_throughput: 9 }, ...fields }), registry);

it('says what costs rest on, and why each is missing', () => {
  const notes = new CostNotes(registry, choosePrices(registry));
  notes.add(read({ hardware_raw: 'box', setup: { scenario: 'agentic-coding' } }));
  for (const hardware_raw of ['a100', 'h100', 'm4']) notes.add(read({ hardware_raw }));
  expect(notes.lines()).toEqual(
    [
      /^Costs are by the price set 2026-08/,
      /as the whole machine's.*--gpus gives the count/,
      /from the cache count too/,
      /^No cost for 2 results on a100, h100: the number of GPUs is not known.*--gpus/,
      /^No cost for 1 result on m4: the price set 2026-08 has no hyperscaler price/,
    ].map((line) => expect.stringMatching(line)),
  );
});

it.each<[Partial<RawResult>, string, string]>([
  [{ osl: 0, metrics: { prefill_tok_s: 512 } }, 'Prompt tok/s', '512'],
  [{ metrics: { mean_ttft_ms: 250 } }, 'TTFT ms', 'mean 250'],
  [{ metrics: { mean_intvty: 250, median_intvty: 200 } }, 'Tok/s/user', '200'],
  [{ model_raw: '/model', model_prefix: 'tiny8b' }, 'Model', 'tiny8b (/model)'],
])('shows %j under %s as %s', (fields, column, cell) => {
  expect(RESULT_COLUMNS.find(({ title }) => title === column)?.cell(read(fields))).toBe(cell);
});

it("lists a day's runs one at a time, and each curve by its load", () => {
  const rows = ['x h200 16', 'y h200 1', 'x b200 8', 'x h200 4'].map((id) => {
    const [run_id, hardware_raw, users] = id.split(' ');
    return read({ id, run_id, hardware_raw, concurrency: Number(users) });
  });
  expect(byRun(rows).map(({ id }) => id)).toEqual(['x b200 8', 'x h200 4', 'x h200 16', 'y h200 1']);
});
