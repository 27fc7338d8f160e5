import fc from 'fast-check';
import { expect, test } from 'vitest';
import { aPoint, aQuestion, BOX, H200 } from '../../../../test/support/curves-by-hand.ts';
import { dashesOf } from '../../../core/strokes.ts';
import { choose } from '../../dashboard/choice.ts';
import { axesOf } from './axes.ts';
import { datesOf, editionsOn } from './compare.ts';
import { isAbout } from './config-keys.ts';
import { filtersOf } from './facets.ts';
import { presetsOf } from './presets.ts';
import { afterPrecisions, ranked, selectionOf, spelled } from './selection.ts';
import { runSpanOf } from './span.ts';
import { strandsOf } from './strands.ts';
import { type Strand, tagsOf, traceOf } from './traces.ts';

const { names } = aQuestion();

/** Each is better than the next. */
const SERIES = [
  { ...H200, key: 'a', hardware: 'gb300', framework: 'dynamo-trt', disagg: true },
  { ...H200, key: 'b', hardware: 'b200', framework: 'trt', spec_method: 'mtp' },
  { ...H200, key: 'c', hardware: 'b200', framework: 'trt' },
  { ...H200, key: 'd', hardware: 'b300' },
  { ...H200, key: 'e', hardware: 'h200' },
  { ...H200, key: 'f', hardware: 'h100' },
  { ...H200, key: 'g', hardware: 'mi300x' },
  { ...BOX, key: 'own' },
];
const POINTS = SERIES.flatMap(({ key }, at) =>
  [1, 2, 3].map((step) => aPoint(20 * step, (1000 - 100 * at) / step, { id: key + step, series: key })),
);
const poolOf = (series: typeof SERIES) => ({ series, best: ranked(series, POINTS), latest: [], names });
const shown = (view: Record<string, string>, series = SERIES) => [...selectionOf(view, poolOf(series)).keys].sort();

test('a view opens on the user’s series and the best of a few GPUs, with every vendor', () => {
  expect(shown({}, SERIES.slice(0, -1))).toEqual(['a', 'b', 'd', 'e', 'g']);
  expect(shown({})).toEqual(['a', 'b', 'd', 'g', 'own']);
  const overlaid = SERIES.map((one) => (one.key === 'd' ? { ...H200, key: 'd', origin: 'overlay' as const } : one));
  expect(shown({}, overlaid)).toEqual(['d', 'e', 'own']);
  expect(shown({ series: 'stale' })).toEqual(shown({}));
  expect(shown({ series: 'b200,mi300x_sglang,-c', mine: 'own' })).toEqual(['b', 'g', 'own']);
  expect(afterPrecisions({ series: 'a,b' }, SERIES.slice(0, 2), ['fp8'], ['fp8', 'fp4'])).toEqual({
    series: 'a,b,fp4',
  });
});

test('any set of series survives its link', () => {
  const views = fc.record({ series: fc.constantFrom('all', 'a'), mine: fc.constantFrom('', 'own') });
  fc.assert(
    fc.property(fc.subarray(SERIES.map(({ key }) => key)), views, (keys, view) => {
      expect(shown({ ...view, series: spelled(new Set(keys), SERIES, view) })).toEqual(keys);
    }),
  );
});

test('a name on the chart says only what tells its curve from the others', () => {
  expect([...tagsOf(SERIES.slice(1, 4), names).values()]).toEqual(['B200 MTP', 'B200', 'B300']);
  const mixed = tagsOf([BOX, H200, { ...H200, key: 'o', origin: 'overlay' }], names);
  expect([...mixed.values()]).toEqual(['box (yours)', 'H200', 'H200 (overlay)']);
});

test('presets compare like with like, and only what there is', () => {
  const now = { series: SERIES, points: POINTS, runs: [] };
  const earlier = { ...now, points: [aPoint(1, 1, { series: 'e' })] };
  expect(presetsOf(now, earlier, names).map(({ title, view }) => [title, view.series])).toEqual([
    ['Vendor against vendor', 'a,g'],
    ['One vendor’s GPUs', 'd,e,f'],
    ['What speculation buys', 'b,c'],
    ['Progress over time', 'e'],
  ]);
});

test('rows without medians open on p90, and a missing statistic gives way to its neighbour', () => {
  const figures = { mean_intvty: 9, p90_intvty: 5, p90_ttft_ms: 100, tput_total: 7 };
  const curves = { series: [H200], points: [{ ...aPoint(1, 1), figures }] };
  expect(axesOf({}, curves)).toMatchObject({ x: { key: 'p90_intvty' }, y: { key: 'tput_total' }, missed: [] });
  const { x, y, missed } = axesOf({ x: 'median_ttft', y: 'cost_total' }, curves);
  expect([x.key, y.key, missed.length]).toEqual(['p90_ttft', 'cost_total', 1]);
});

test('parallelism is filtered by the pool that decodes', () => {
  const points = ['TP8', 'TP4 EP4 +lmcache', '2×TP8 → TP16 EP16 DPA', null].map((parallelism) =>
    aPoint(1, 1, { parallelism }),
  );
  const passing = (view: Record<string, string>) => points.map(filtersOf(view, points).passes).map(Number).join('');
  const views = [{ tp: '8' }, { tp: '4,16' }, { split: 'dpa,tp' }, { tp: '4,8', offload: 'off' }, { tp: '3' }];
  expect(views.map(passing)).toEqual(['1000', '0110', '1010', '1000', '1111']);
});

test('a date means the curve that stood on it', () => {
  const editions = [null, '2026-01-05', '2026-02-05', '2026-03-05'].map((date) => ({ date, run_id: '1', points: [] }));
  const on = (text: string) => editionsOn(editions, datesOf(text)).map(({ date }) => date);
  expect(on('2026-02-30')).toEqual(['2026-01-05', '2026-03-05']);
  expect(on('2026-02-20,2026-02-05,2025-01-01')).toEqual(['2026-02-05']);
  const undated = [{ date: null, run_id: '1', results: 1 }];
  expect(runSpanOf({ date: '2026-01-01' }, undated)).toEqual({ span: {}, missed: ['results by 2026-01-01'] });
});

test.each([
  ['dsr1-fp8-h200-sglang', {}, true],
  ['dsr1-fp8-h200-sglang', { spec_method: 'mtp' }, false],
  ['dsr1-fp8-h200-sglang-mtp', {}, false],
  ['dsr1-fp8-h200-sglang-disagg', {}, false],
  ['dsr1-fp8-h200-sglang-disagg-mtp', { framework: 'mori-sglang', disagg: true, spec_method: 'mtp' }, true],
  ['gptoss-fp8-*-sglang', { model: 'gptoss120b' }, true],
  ['*h200-dynamo-sglang', {}, false],
  ['dsr1-fp8-h200-sglang-agentic-hicache', { workload: 'agentic' }, true],
])('a changelog’s key %s with %o: %s', (key, more, expected) => {
  expect(isAbout(key, { ...H200, ...more }, names)).toBe(expected);
});

test('against concurrency the line has the best point of each load, and the cap of a rate is no load', () => {
  const loads = [{ concurrency: 1 }, { concurrency: 2 }, { concurrency: 2 }, { concurrency: 9, rate: 3 }];
  const points = loads.map((load, at) => aPoint(50, 100 + at, load));
  const axes = axesOf({ x: 'concurrency', y: 'tput_output' }, { series: [H200], points });
  const strand = { series: H200, points } as unknown as Strand;
  expect(traceOf(strand, { ...aQuestion(), ...axes })).toMatchObject({
    frontier: [
      { x: 1, y: 100 },
      { x: 2, y: 102 },
    ],
    lacks: ['x'],
  });
});

test('a test of prompt processing alone opens on that', () => {
  const points = [{ ...aPoint(1, 1), figures: { prefill_tok_s: 900 } }];
  expect(axesOf({}, { series: [H200], points })).toMatchObject({ x: { key: 'concurrency' }, y: { key: 'prefill' } });
});

test('a workload with no model opens a model that has it, whatever was swept last', () => {
  const slices = [BOX, { ...H200, model: 'glm5', workload: 'agentic' }].map((one) => ({
    ...{ ...one, precisions: { fp8: 1 }, own: 0, imported: 1, latest: null },
  }));
  const catalog = { slices, latest_sweep: { run_id: '1', series: [BOX] } };
  expect(choose({ seq: 'agentic' }, catalog, names)).toMatchObject({ slice: { model: 'glm5' }, missed: [] });
  expect(choose({}, catalog, names)?.slice.model).toBe('dsr1');
});

test('up to 11 curves have a dash each, whichever they came with', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(30), { maxLength: 11, size: 'max' }), (lanes) => {
      const members = lanes.map((lane, at) => ({
        ...{ series: { ...H200, key: `${at}` }, label: '' },
        look: { color: '', shape: 'circle' as const, dashes: dashesOf(lane) },
      }));
      const strands = strandsOf(members, new Map(), { names, theme: 'light', isHighContrast: false });
      expect(new Set(strands.map(({ look }) => look.dashes.join())).size).toBe(lanes.length);
    }),
    { seed: 1 },
  );
});
