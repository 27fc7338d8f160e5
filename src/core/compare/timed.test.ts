import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { imported } from '../../../test/support/inferencex.ts';
import {
  aCompute,
  anImage,
  benchRaceCompute,
  benchRaceImage,
  COMFY_LANE,
  type Timing,
  timedRun,
} from '../../../test/support/timed-runs.ts';
import { runToCompare } from '../../services/runs/read-runs.ts';
import type { AnyRunWithResults } from '../api.ts';
import { compareRuns } from './compare.ts';
import { deltasOf } from './deltas.ts';
import { comparisonMarkdown } from './markdown.ts';

const judge = (a: AnyRunWithResults, b: AnyRunWithResults, more = {}) => compareRuns(a, b, { threshold: 5, ...more });
const flagged = (code: string) => [{ code, message: 'Why.' }];
const on = (...names: string[]) => ({ lanes: names.map((machine) => ({ machine })) });
const workflow = (seed: number, steps = 4) => ({
  workflow: { 3: { class_type: 'KSampler', inputs: { seed, steps }, _meta: { title: `Sampler ${seed}` } } },
});

describe.each([
  ['compute', aCompute],
  ['image', anImage],
])('two %s runs', (_, aSpec) => {
  const against = (after: Timing, before: Timing = {}, more = {}) =>
    judge(timedRun(aSpec(), before), timedRun(aSpec(), after), more);

  it.each([
    [1200, 'slower'],
    [800, 'faster'],
    [1010, 'same'],
    [1045, 'inconclusive'],
  ])('at 1,000 ms and %d ms: %s', (ms, verdict) => {
    expect(against({ ms })).toMatchObject({ verdict, regression: verdict === 'slower' });
  });

  it('have an interval, go by the threshold, and say nothing of tokens', () => {
    const comparison = against({ ms: 1200 });
    // Each side's error is 0.408% × √(π/2) / √2 or √3, which Student's t widens.
    expect(comparison.points[0]?.changes).toMatchObject([
      {
        metric: 'elapsed_ms',
        a: 1000,
        b: 1200,
        change_pct: expect.closeTo(20),
        low_pct: expect.closeTo(18.3, 0),
        high_pct: expect.closeTo(21.7, 0),
      },
    ]);
    expect(comparisonMarkdown(comparison).join('\n')).not.toMatch(/tok|user|request|null|undefined/);
    expect(against({ ms: 1200 }, {}, { threshold: 25 }).verdict).toBe('same');
  });

  it('are inconclusive with one repeat, scattered repeats or a busy machine', () => {
    const once = against({ repeats: [2000] });
    expect(once.points[0]?.changes[0]).toMatchObject({ verdict: 'inconclusive', reason: 'one repeat', low_pct: null });
    expect(once.notes).toEqual([expect.stringContaining('--repeat 5')]);
    expect(against({ repeats: [700, 1300, 2500] }).verdict).toBe('inconclusive');
    expect(against({ ms: 2000, flags: flagged('busy_machine') }).summary).toContain('B was on a busy machine');
  });

  it('put a millisecond down to the timer, but not a hundred', () => {
    expect(against({ ms: 2 }, { ms: 1 }).verdict).toBe('same');
    expect(against({ ms: 100 }, { ms: 1 }).verdict).toBe('slower');
  });

  it('regress when B fails', () => {
    expect(against({ status: 'failed', error: 'No memory.' })).toMatchObject({
      verdict: 'new_failures',
      differences: [],
    });
  });

  it('are never slower one way without being faster the other', () => {
    const repeats = fc.array(fc.integer({ min: 900, max: 950 }), { minLength: 2, maxLength: 6 });
    fc.assert(
      fc.property(repeats, repeats, fc.integer({ min: 2, max: 50 }), (before, some, times) => {
        const after = some.map((ms) => ms * times);
        const [there, back] = [
          against({ repeats: after }, { repeats: before }),
          against({ repeats: before }, { repeats: after }),
        ];
        expect([there.verdict, back.verdict]).toEqual(
          there.regression ? ['slower', 'faster'] : ['inconclusive', 'inconclusive'],
        );
      }),
      { seed: 8, numRuns: 40 },
    );
  });
});

it.each([
  [aCompute(), aCompute({ algorithm: 'simple_sieve' }), 'algorithm segmented_sieve → simple_sieve'],
  [aCompute(), aCompute({ n: 2e9 }), 'N 1,000,000,000 → 2,000,000,000'],
  [aCompute(), aCompute({ threads: 2 }), 'threads 8 → 2'],
  [aCompute(), anImage(), 'kind compute → image'],
  [anImage(), anImage({ width: 768 }), 'size 512×512 → 768×512'],
  [anImage(), anImage({ steps: 30 }), 'steps 20 → 30'],
  [anImage(), anImage({ sampler: 'euler' }), 'sampler dpmpp_2m karras → euler karras'],
  [anImage(), anImage({ cfg: 1 }), 'CFG 7 → 1'],
  [anImage(), anImage({ count: 2 }), 'images 1 → 2'],
  [anImage(), anImage({ prompt: 'A cat' }), 'another prompt'],
  [anImage(), anImage(workflow(1)), 'the standard graph → a workflow'],
  [anImage(workflow(1)), anImage(workflow(1, 8)), 'another workflow'],
  [
    anImage(),
    anImage({ lanes: [{ ...COMFY_LANE, model: 'Tiny-fp8.safetensors' }] }),
    'checkpoint Tiny-fp16.safetensors → Tiny-fp8.safetensors',
  ],
])('unlike work is neither a regression nor a gain: %#', (before, after, what) => {
  for (const ms of [100, 9000]) {
    const { verdict, points } = judge(timedRun(before), timedRun(after, { ms }));
    expect(verdict).toBe('not_comparable');
    expect(points).toMatchObject([{ verdict: 'unlike', reason: `Asked for unlike work: ${what}.`, changes: [] }]);
  }
});

it.each([
  [aCompute(), aCompute({ threads: 8, repeat: 9, warmup: 0 })],
  [anImage(), anImage({ seed: null })],
  [anImage(workflow(1)), anImage(workflow(2))],
  [anImage(), anImage({ lanes: [{ engine: 'http://127.0.0.1:2', model: `sd15\\${COMFY_LANE.model}` }] })],
])('a seed, repeats, an address and a folder leave the work alike: %#', (before, after) => {
  expect(judge(timedRun(before), timedRun(after, { ms: 2000 })).verdict).toBe('slower');
});

it('names the software that changed, and a fallback to the CPU', () => {
  const [before, node] = [timedRun(anImage()), timedRun(aCompute(), { details: { node: '24.1.0' } })];
  expect(judge(timedRun(aCompute()), node).differences).toEqual([{ what: 'Node', a: '20.19.5', b: '24.1.0' }]);
  const engine = { ...before.results[0]?.engine, version: '0.4.0' } as Timing['engine'];
  const after = timedRun(anImage(), {
    ms: 9000,
    engine,
    details: { torch: '2.5.1+cu121' },
    flags: flagged('cpu_fallback'),
  });
  const { verdict, differences, points } = judge(before, after);
  expect([verdict, points[0]?.reason]).toEqual(['slower', 'B fell back to the CPU, and A did not.']);
  expect(differences).toEqual([
    { what: 'ComfyUI', a: '0.3.64', b: '0.4.0' },
    { what: 'torch', a: '2.9.0+cu130', b: '2.5.1+cu121' },
    { what: 'cpu_fallback', a: 'no', b: 'yes' },
  ]);
});

it('takes neither a cached image nor a wrong count for a gain', () => {
  expect(judge(timedRun(anImage()), timedRun(anImage(), { ms: 50, flags: flagged('cache_hit') })).summary).toMatch(
    /^Nothing is comparable.* ComfyUI's cache/,
  );
  const miscounted = judge(timedRun(aCompute()), timedRun(aCompute(), { ms: 50, metrics: { primes: 7 } }));
  expect([miscounted.verdict, miscounted.summary]).toEqual([
    'not_comparable',
    expect.stringContaining('one of them is wrong'),
  ]);
});

it('does not blame the machine for loading that only one side timed', () => {
  const cold = timedRun(anImage(), { ms: 2000, flags: flagged('cold_start') });
  expect(judge(timedRun(anImage()), cold).summary).toMatch(/^Inconclusive.*B was still loading its weights/);
  expect(judge(cold, timedRun(anImage())).verdict).toBe('inconclusive');
});

it('sets each machine against itself, and all of one machine’s threads against all of another’s', () => {
  const before = timedRun(aCompute(on('mac', 'rig')), { ms: 1000 }, { ms: 500 });
  const { points } = judge(before, timedRun(aCompute(on('rig', 'mac')), { ms: 1000 }, { ms: 1000 }));
  expect(points.map(({ name, verdict }) => `${name}: ${verdict}`)).toEqual(['mac: same', 'rig: slower']);

  const wider = (machine: string) => timedRun(aCompute(on(machine)), { ms: 500, metrics: { threads: 16 } });
  const mac = timedRun(aCompute(on('mac')));
  expect(judge(mac, wider('rig'))).toMatchObject({
    verdict: 'faster',
    differences: [{ what: 'threads' }, { what: 'machine' }],
  });
  expect(judge(mac, wider('mac')).summary).toContain('threads 8 → 16');
  expect(judge(mac, wider('rig'), { isPinned: true }).verdict).toBe('not_comparable');
});

it('gives deltas of rates and stages, for like work only', () => {
  const deltas = (after: AnyRunWithResults, before = timedRun(anImage())) =>
    judge(before, after).points.flatMap((point) =>
      deltasOf(point, before.results[0] as never, after.results[0] as never),
    );
  expect(deltas(timedRun(anImage(), { ms: 2000 })).map(({ label, change_pct }) => `${label} ${change_pct}`)).toEqual([
    'images/min -50',
    'steps/s -50',
    'sampling 100',
    'decoding 100',
  ]);
  expect(deltas(timedRun(anImage({ steps: 40 }), { ms: 2000 }))).toEqual([]);
});

it("shows the change between two of bench-race's runs, and sets neither against Pitwall's", async () => {
  const runs = [
    ...[benchRaceCompute('c1', 1000), benchRaceCompute('c2', 3000), benchRaceCompute('c3', 3000, 2e9)],
    ...[
      benchRaceImage('i1', 1000),
      benchRaceImage('i2', 3000, { seed: 2 }),
      benchRaceImage('i3', 3000, { num_images: 3 }),
    ],
  ];
  const { store } = await imported(Object.fromEntries(runs.map((run) => [`${run.run_id}.json`, run])));
  for (const [kind, own] of [
    ['c', aCompute({ threads: 1 })],
    ['i', anImage()],
  ] as const) {
    const read = (number: number) => runToCompare(store, `${kind}${number}`);
    const first = await read(1);
    expect(judge(first, await read(2)).points[0]?.changes).toMatchObject([
      { change_pct: 200, verdict: 'inconclusive', reason: 'its source gives no interval' },
    ]);
    expect(judge(first, await read(3)).points).toMatchObject([{ verdict: 'unlike' }]);
    expect(judge(first, timedRun(own, { ms: 10 }))).toMatchObject({
      verdict: 'not_comparable',
      summary: expect.stringContaining('method bench-race → pitwall.'),
      notes: [expect.stringContaining('Measure both with Pitwall')],
    });
  }
});

it('says that runs are of two kinds, even where no machine is in both', () => {
  const { verdict, notes } = judge(timedRun(aCompute(on('mac', 'rtx'))), timedRun(anImage()));
  expect(verdict).toBe('not_comparable');
  expect(notes).toContain('A is a compute race and B is an image race. Compare two of one kind.');
});
