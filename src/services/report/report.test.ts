import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importer } from '../../../test/support/importing.ts';
import { API, CONFIG, imported, runUrl, SCORES } from '../../../test/support/inferencex.ts';
import { aRecord, measurementOf } from '../../../test/support/records.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { parseSpec } from '../../core/spec.ts';
import { metricsOf } from '../../measure/metrics.ts';
import { markPruned } from '../../store/retention.ts';
import type { ReportOrder } from './chosen.ts';
import { html, link } from './html.ts';
import { writeReport } from './report.ts';
import { linearScale, scaleOf } from './scale.ts';

const point = (hardware: string, conc: number, median_intvty: number, tput_per_gpu: number, more = {}) => ({
  ...{ ...API, hardware, conc, ...more },
  metrics: { median_tpot: 1 / median_intvty, median_intvty, tput_per_gpu },
});

const ROWS = [
  ...[point('h200', 64, 25, 1500), point('h200', 4, 75, 500), point('h200', 8, 30, 400)],
  ...[point('b200', 64, 25, 1800), point('b200', 4, 75, 600)],
];

const textOf = (document: string) =>
  document
    .replace(/<style>.*<\/style>/s, '')
    .replace(/<[^>]*>/g, ' ')
    .replace(/\s+/g, ' ');

describe('published curves', () => {
  it('are compared at a target, by throughput and by cost', async () => {
    const { store } = await imported({ 'api.json': ROWS });
    const { verdicts, document, left_out } = await writeReport(store, {});
    // Halfway along each line, at $1.22 and $1.73 an hour.
    expect(verdicts.map(({ text }) => text)).toEqual([
      'At 50 tok/s per user, B200 · SGLang gives the most throughput: 1,200 tok/s per GPU. Next is H200 · SGLang, with 1,000 tok/s per GPU.',
      'There, H200 · SGLang is the cheapest: $0.339 per million tokens. Next is B200 · SGLang, at $0.400.',
    ]);
    expect(document.match(/class="beaten"/g)).toHaveLength(2);
    expect(textOf(document)).toContain('Data: InferenceX by SemiAnalysis');
    expect(document).toContain(`href="${runUrl(71)}`);
    expect(left_out).toEqual([]);

    const priced = await writeReport(store, { usd: new Map([['B200', 0.432]]) });
    expect(priced.verdicts[1]?.text).toContain('B200 · SGLang is the cheapest: $0.100 per');
    expect((await writeReport(store, { target: 80 })).verdicts[0]?.text).toBe('No curve reaches 80 tok/s per user.');
    expect((await writeReport(store, { target: 10 })).verdicts[0]?.text).toContain(
      '1,800 tok/s per GPU (at 25.0, its nearest point)',
    );
  });

  it('give a range across a wide gap, and do not win by it', async () => {
    // Halfway, the MI355X would serve 5,050 tok/s for $0.0825.
    const rows = [...ROWS.slice(0, 2), point('mi355x', 512, 25, 10_000), point('mi355x', 1, 75, 100)];
    const { verdicts, document } = await writeReport((await imported({ 'api.json': rows })).store, {});
    expect(verdicts[1]?.text).toBe(
      'There, H200 · SGLang is the cheapest: $0.339 per million tokens. Next is MI355X · SGLang, at anywhere from $0.0417 to $4.17.',
    );
    expect(textOf(document)).toContain('≈5,050 (100–10,000) ≈0.0825 (0.0417–4.17)');
  });

  it('leave out what has no price or no speed, and say so', async () => {
    const rows = [...ROWS, point('zx9', 4, 50, 9000), { ...API, conc: 2, metrics: { tput_per_gpu: 5 } }];
    const { store } = await imported({ 'api.json': rows });
    const { left_out, verdicts, document } = await writeReport(store, {});
    expect(left_out.join(' ')).toMatch(/interactivity or a throughput: 1 point.*want of a price: 1 point of zx9/);
    expect(verdicts[1]?.text).toContain('H200 · SGLang is the cheapest of those with a price');
    expect(document).not.toMatch(/NaN|undefined|Infinity/);
  });

  it('are narrowed to any of several names, each of which must match', async () => {
    const rows = [...ROWS, point('mi355x', 4, 50, 900), point('mi355x', 4, 50, 800, { isl: 2048, osl: 2048 })];
    const { store } = await imported({ 'api.json': rows });
    const count = async (order: ReportOrder) => (await writeReport(store, order)).results;
    const onH200 = await count({ hardware: 'h200' });
    expect(await count({ hardware: ['h200', 'H200', 'mi355x'] })).toBe(onH200 + 2);
    expect(await count({ seq: ['2k2k'], precision: API.precision })).toBe(1);
    const { left_out } = await writeReport(store, { hardware: ['h200', 'mi355x'] });
    expect(left_out).toContain('Results on any hardware but h200 and mi355x.');
    await expect(count({ hardware: ['h200', 'mi335x'] })).rejects.toThrow('No result matches --hardware mi335x');
  });

  it('never join two runs in one line', async () => {
    const later = { date: '2026-04-01', run_url: runUrl(72), image: 'acme/sglang:2.0' };
    const { store } = await imported({
      'api.json': [...ROWS, point('h200', 64, 25, 3000, later), point('h200', 4, 75, 1000, later)],
    });
    const { verdicts, document } = await writeReport(store, { runs: ['71', '72'], hardware: 'h200' });
    expect(verdicts[0]?.text).toMatch(/2026-04-01 gives the most throughput: 2,000 .* 2026-03-04, with 1,000/);
    expect(textOf(document)).toMatch(
      /How the runs differ .*71 acme\/sglang:1.0 72 acme\/sglang:2.0 .*any hardware but h200/,
    );
  });
});

it('gives evals their standard errors', async () => {
  const row = { ...CONFIG, task: 'gsm8k', conc: 16, metrics: SCORES, date: '2026-03-04', run_url: runUrl(71) };
  const { store } = await imported({ 'evaluations.json': [row] });
  expect((await writeReport(store, {})).verdicts).toEqual([
    { section: 'DeepSeek R1 0528 · gsm8k', text: expect.stringMatching(/scores 91.0 ± 1.0%. ± is one standard error/) },
  ]);
});

it('puts one run of many tasks in one section, unranked', async () => {
  const rows = ['gsm8k', 'gpqa'].map((task) => ({ ...CONFIG, task, conc: 16, metrics: SCORES, run_url: runUrl(71) }));
  const { document, verdicts } = await writeReport((await imported({ 'evaluations.json': rows })).store, {});
  expect(textOf(document)).toMatch(/DeepSeek R1 0528 · 2 tasks .*gpqa.* 91.0 ± 1.0% .*gsm8k/);
  expect(verdicts).toEqual([]);
});

describe('runs that Pitwall measured', () => {
  const timed = (tpot_ms: number) =>
    measurementOf([-0.1, 0, 0.1, 0].map((off, index) => aRecord({ index, tpot_ms: tpot_ms + off })));
  const figures = (tpot_ms: number) => {
    const metrics = metricsOf(timed(tpot_ms), 0);
    const [low, high] = [990 / tpot_ms, 1010 / tpot_ms];
    return { metrics, intervals: { median_intvty: { low, high, over: 'requests' as const, count: 4 } } };
  };

  it('keep prompts, replies, folders and keys to themselves', async () => {
    const { home, store } = await importer();
    const models = ['/home/FOLDER/a.gguf', '/home/FOLDER/weights', 'c'];
    const lanes = models.map((model) => ({ engine: 'http://engine.test', model }));
    const label = '<img src=x> --api-key KEY123';
    const spec = parseSpec({ kind: 'race', lanes, label, prompt: 'PROMPT <b>', extra_body: { system: 'SYSTEM' } });
    const flags = [{ code: 'failures', message: 'It refused PROMPT' }];
    const points = [
      { ...figures(10), flags, records: [aRecord({ output: 'REPLY' })] },
      figures(20),
      { status: 'failed' as const, error: 'It refused PROMPT' },
    ].map((fields, lane) => ({ ...fields, lane, isl: null, model_raw: models[lane] as string }));
    // The second lane fails in the second run, which a comparison explains by its error.
    const first = await storeRun(home, spec, points);
    await storeRun(
      home,
      spec,
      points.map((one, lane) => (lane === 1 ? { ...one, status: 'failed', error: 'PROMPT' } : one)),
    );

    const report = await writeReport(store, {});
    expect(JSON.stringify(report)).not.toMatch(/PROMPT|REPLY|SYSTEM|FOLDER|folder|KEY123/);
    expect(report.document).not.toContain('<img');
    expect(report.verdicts.map(({ text }) => text).join(' ')).toMatch(
      /a.gguf is 2.00 ± 0.0\d times as fast as weights/,
    );
    expect(report.verdicts[0]?.section).toBe('What changed');
    expect(report.left_out.at(-1)).toMatch(/1 result \(c\): failed.$/);
    const { document } = await writeReport(store, { withText: true });
    expect(textOf(document)).toMatch(/PROMPT &#60;b&#62; .*REPLY .*It refused PROMPT/);
    expect(document).not.toMatch(/KEY123|SYSTEM/);

    await markPruned(store, first, '2026-05-01T00:00:00.000Z', true);
    const pruned = await writeReport(store, { runs: [first], withText: true });
    expect(pruned.document).not.toContain('REPLY');
    expect(pruned.left_out).toContainEqual(expect.stringMatching(/^The replies of run .* removed on 2026-05-01/));
    expect((await writeReport(store, { runs: [first] })).left_out.join()).not.toContain('retention');
  });

  it('say what changed between two, and what a token costs but not the machine', async () => {
    const { home, store } = await importer();
    const ownership = JSON.stringify({
      price_usd: 26_280,
      lifetime_years: 3,
      utilization: 1,
      usd_per_kwh: 0,
      power_w: null,
    });
    await store.insertInto('machines').values({ id: 'machine-1', name: 'bench', overrides: '{}', ownership }).execute();
    const before = await storeRun(home, aSweep({ label: 'before' }), [figures(10)]);
    const after = await storeRun(home, aSweep({ label: 'after' }), [
      { ...figures(20), flags: [{ code: 'noisy', message: 'It varied.' }] },
    ]);
    const { verdicts, document } = await writeReport(store, { runs: [after, before] });
    expect(verdicts[0]).toEqual({ section: 'What changed', text: expect.stringContaining('median TPOT +100.0%') });
    expect(verdicts.map(({ text }) => text).join(' ')).toMatch(/Flagged points lie behind .* after \(noisy\)/);
    expect(textOf(document)).toMatch(/CPU · before .*Its owner&#39;s cost .*CPU · after/);
    expect(document).not.toMatch(/26,?280/);
  });

  it("keep a plan's entries apart", async () => {
    const { home, store } = await importer();
    const sweeps = ['one slot', 'two slots'].map((label) => aSweep({ label }));
    const plan = {
      kind: 'plan' as const,
      label: null,
      digest: 'd',
      lanes: sweeps.flatMap(({ lanes }) => lanes),
      sweeps,
    };
    await storeRun(
      home,
      plan,
      sweeps.map(({ label }, lane) => ({ ...figures(10 + lane), lane, label })),
    );
    const { document } = await writeReport(store, {});
    expect(textOf(document)).toMatch(/2 curves .*CPU · one slot .*CPU · two slots/);
  });

  it("answer a plan's SLO only for the lanes that are chosen", async () => {
    const { home, store } = await importer();
    const sweeps = ['one', 'two'].map((model) =>
      aSweep({ lanes: [{ engine: 'builtin', model }], slo: 'median_intvty>=60' }),
    );
    const plan = {
      kind: 'plan' as const,
      label: 'Nightly',
      digest: 'd',
      lanes: sweeps.flatMap(({ lanes }) => lanes),
      sweeps,
    };
    await storeRun(
      home,
      plan,
      ['one', 'two'].map((model_raw, lane) => ({ ...figures(10), lane, model_raw })),
    );
    const { title, verdicts } = await writeReport(store, { model: 'two' });
    expect(title).toBe('Nightly');
    expect(verdicts.map(({ text }) => text)).toEqual([expect.stringMatching(/^two meets median_intvty>=60 at 1 user/)]);
  });
});

it('writes any text as text, and links only to the web', () => {
  const isInert = (text: string) => !/[<>"']/.test(html`${text}`.source);
  fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...'<>"\'&a ') }), isInert), { seed: 7 });
  expect(link('javascript:alert(1)', 'run')).toBeNull();
  expect(html`${link('https://me:pw@ci.test/1?key=k', 'run')}`.source).toContain('href="https://ci.test/1"');
});

it('puts every value and tick within its axis, in order', () => {
  const values = fc.array(fc.double({ min: 1e-6, max: 1e9, noNaN: true }), { minLength: 1 });
  const property = fc.property(values, fc.boolean(), (some, mayBeLog) => {
    for (const { at, ticks } of [scaleOf(some, mayBeLog), linearScale(Math.min(...some), Math.max(...some))]) {
      const places = [...some, ...ticks].sort((a, b) => a - b).map(at);
      expect(ticks.length).toBeGreaterThan(1);
      expect(places).toEqual(places.toSorted((a, b) => a - b));
      expect(places.every((place) => place >= 0 && place <= 100)).toBe(true);
    }
  });
  fc.assert(property, { seed: 7 });
});
