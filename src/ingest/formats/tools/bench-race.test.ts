import { expect, test } from 'vitest';
import { codesOf } from '../../../../test/support/flags.ts';
import { benchRaceRun, imported } from '../../../../test/support/tool-files.ts';

const TIMED = { status: 'complete', ttft_ms: 500, tok_s: 40, total_ms: 3000, tokens: 100 };

async function byMachine(run: object) {
  const { all, ...rest } = await imported(run);
  return { ...rest, got: Object.fromEntries(all.map((one) => [one.machine, one])) };
}

test('words are not passed off as tokens, nor made-up figures as measured', async () => {
  const { got, report, reasons } = await byMachine(
    benchRaceRun([
      { machine_id: 'mac', label: 'Mac', ...TIMED, engine: 'ollama' },
      { machine_id: 'fake', ...TIMED, engine: 'mock', fallback_reason: 'missing_model' },
      { machine_id: 'down', status: 'error', error: '500 for url: http://me:SECRET@box/jobs?key=SECRET' },
      { machine_id: 'lost', status: 'pending' },
      { machine_id: 'off', status: 'skipped', reason: 'excluded' },
      { machine_id: 'bare', status: 'complete', ttft_ms: null },
    ]),
  );
  expect(got.mac).toMatchObject({
    kind: 'race',
    run_id: '20260301-120000_abcdef',
    date: '2026-03-01',
    framework_raw: 'ollama',
  });
  expect(got.mac?.metrics).toMatchObject({
    median_ttft_ms: 500,
    median_e2el_ms: 3000,
    words_per_s: 40,
    output_words: 100,
  });
  expect(Object.keys(got.mac?.metrics ?? {}).join()).not.toMatch(/tok|intvty|tpot|throughput/);
  expect(codesOf(got.mac)).toEqual(['tokens_estimated', 'no_warm_up']);
  expect(got.fake).toMatchObject({
    status: 'failed',
    framework: null,
    error: expect.stringMatching(/missing_model.*made up/),
  });
  expect(got.fake?.metrics).toEqual({});
  expect([got.down?.error, got.lost?.status]).toEqual(['500 for url: http://box/jobs', 'cancelled']);
  expect(report.skipped).toMatchObject([{ reason: 'Machine off took no part (excluded).' }]);
  expect(reasons).toEqual([expect.stringMatching(/^Machine bare: It is marked complete/)]);
});

test('compute repeats are pooled, and flagged for having run at once', async () => {
  const repeat = (elapsed_ms: number, primes_found = 1000) => ({ ok: true, primes_found, elapsed_ms });
  const { got, reasons } = await byMachine(
    benchRaceRun(
      [
        { machine_id: 'one', status: 'complete', threads_used: 1, results: [repeat(250)] },
        { machine_id: 'many', status: 'error', results: [repeat(400), repeat(600), { ok: false, elapsed_ms: 1 }] },
        { machine_id: 'odd', status: 'complete', results: [repeat(400), repeat(400, 999)] },
      ],
      { type: 'compute', model: 'Simple Sieve', settings: { algorithm: 'simple_sieve', n: 7919, threads: 8 } },
    ),
  );
  expect(got.one).toMatchObject({ kind: 'compute', model: null, gpus: 0, flags: [], setup: { n: 7919, threads: 1 } });
  expect(got.one?.metrics).toMatchObject({ primes: 1000, elapsed_ms: 250, primes_per_s: 4000 });
  expect([got.many?.metrics.primes_per_s, codesOf(got.many)]).toEqual([2000, ['failures', 'busy_machine']]);
  expect(reasons).toEqual([expect.stringContaining('different numbers of primes')]);
});

test.each([
  [{ num_images: 1, repeat: 1 }, { images: 1, images_per_min: 30, steps_per_s: 5 }, ['no_warm_up']],
  [{ num_images: 2, repeat: 3 }, { images: 6, images_per_min: 24, steps_per_s: 4 }, ['no_warm_up', 'two_clocks']],
])('several images are timed over the whole job: %j', async (counts, metrics, flags) => {
  const machine = { machine_id: 'box', status: 'complete', gen_time_ms: 2000, total_ms: 15_000 };
  const settings = { checkpoint_filename: 'tiny.safetensors', steps: 10, width: 512, height: 512, ...counts };
  const { first } = await imported(benchRaceRun([machine], { type: 'image', settings }));
  expect(first).toMatchObject({ kind: 'image', model_raw: 'tiny.safetensors', metrics, setup: { width: 512 } });
  expect(codesOf(first)).toEqual(flags);
});
