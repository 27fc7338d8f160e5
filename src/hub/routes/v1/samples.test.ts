// Real responses of June 2026 are imported and served again. Each difference allowed here is in docs/api.md.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { findPart } from '../../../../test/support/parts.ts';
import { type Row, v1Hub } from '../../../../test/support/v1.ts';
import { Views } from '../../../store/views/views.ts';

const data = findPart('data');
const folder = join(data ?? '', 'inferencex/api-2026-06-14');
const sample = (name: string) => JSON.parse(readFileSync(join(folder, `${name}.json`), 'utf8'));

const MODEL = 'model=DeepSeek-R1-0528';
const ROLES = ['prefill', 'decode'];
const sorted = (rows: Row[]) => rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort();
const pick = (row: Row, like: Row) => Object.fromEntries(Object.keys(like).map((name) => [name, row[name]]));

/** What the hub should serve for a row of the site's, and the names of the corrections that it takes. */
function correctedBenchmark(given: Row) {
  const [row, corrections] = [structuredClone(given), new Set<string>()];
  const { metrics } = row;
  const { tput_per_gpu: total, input_tput_per_gpu: input, output_tput_per_gpu: output } = metrics;
  if ('std_intvty' in metrics) corrections.add('std_intvty');
  delete metrics.std_intvty;
  if (!row.disagg && row.num_decode_gpu !== row.decode_tp) {
    corrections.add('tp × ep');
    row.num_prefill_gpu = row.num_decode_gpu = row.decode_tp;
  }
  if (row.disagg && !row.is_multinode) {
    corrections.add('total in both roles');
    const prefill = input === undefined ? 0 : Math.round((row.decode_tp * (total - output)) / (input - output));
    [row.num_prefill_gpu, row.num_decode_gpu] = [prefill, row.decode_tp - prefill];
  }
  if (row.disagg && input !== undefined && Math.abs((input + output) / total - 1) > 1e-3) {
    corrections.add('by pool');
    const gpus = row.num_prefill_gpu + row.num_decode_gpu;
    Object.assign(metrics, { input_tput_per_prefill_gpu: input, output_tput_per_decode_gpu: output });
    metrics.input_tput_per_gpu = (input * row.num_prefill_gpu) / gpus;
    metrics.output_tput_per_gpu = (output * row.num_decode_gpu) / gpus;
  }
  return { row, corrections };
}

function correctedEval(given: Row) {
  const [row, corrections] = [structuredClone(given), new Set<string>()];
  if (!row.is_multinode && row.disagg && !row.framework.endsWith('-disagg')) {
    corrections.add('single node');
    Object.assign(row, { disagg: false, prefill_num_workers: 0, decode_num_workers: 0 });
  }
  for (const role of ROLES) {
    const [tp, ep, workers] = [row[`${role}_tp`], row[`${role}_ep`], row[`${role}_num_workers`]];
    const gpus = row.is_multinode ? Math.max(tp, ep) * workers : tp;
    if (gpus !== row[`num_${role}_gpu`]) corrections.add('tp × ep');
    row[`num_${role}_gpu`] = gpus;
  }
  if (row.framework === 'atom-disagg') {
    corrections.add('renamed');
    row.framework = 'mooncake-atom';
  }
  if (row.metrics.score === undefined) {
    corrections.add('score');
    Object.assign(row.metrics, { score: row.metrics.em_strict, score_se: row.metrics.em_strict_se });
  }
  return { row, corrections };
}

/** Compares every field, and counts the rows that took each correction. */
function compare(served: Row[], given: Row[], correct: typeof correctedEval, keyOf: (row: Row) => string, added = {}) {
  const byKey = new Map(served.map((row) => [keyOf(row), row]));
  const counts: Record<string, number> = {};
  expect([served.length, byKey.size]).toEqual([given.length, given.length]);
  for (const { row, corrections } of given.map(correct)) {
    const found = byKey.get(keyOf(row)) as Row;
    const metrics = { ...found.metrics };
    // Seconds are stored as milliseconds, which may change a number's last digit.
    for (const name in metrics)
      if (Math.abs(metrics[name] / row.metrics[name] - 1) < 1e-15) metrics[name] = row.metrics[name];
    expect({ ...found, metrics }).toEqual({ ...added, ...row });
    for (const name of corrections) counts[name] = (counts[name] ?? 0) + 1;
  }
  return counts;
}

const pointOf = ({ run_url, metrics }: Row) => `${run_url} ${metrics.tput_per_gpu}`;
const LATER = { id: expect.stringMatching(/^\d+$/), benchmark_type: 'single_turn', offload_mode: 'off' };

describe.skipIf(!data)("InferenceX's own responses", () => {
  const [latest, history] = [v1Hub(), v1Hub()];
  beforeAll(async () => {
    const names = ['benchmarks', 'evaluations', 'reliability', 'workflow-info', 'availability', 'submissions'];
    await latest.add(...names.map((name) => join(folder, `${name}.json`)));
    await history.add(join(folder, 'benchmarks-history.json'));
  });

  it('benchmarks', async () => {
    const served = await latest.get(`benchmarks?${MODEL}`);
    expect(compare(served, sample('benchmarks'), correctedBenchmark, pointOf, LATER)).toMatchInlineSnapshot(`
      {
        "by pool": 235,
        "std_intvty": 435,
        "total in both roles": 8,
        "tp × ep": 46,
      }
    `);
  });

  it('benchmarks/history', async () => {
    const served: Row[] = [];
    for (const lengths of ['isl=1024&osl=1024', 'isl=1024&osl=8192', 'isl=8192&osl=1024']) {
      const rows: Row[] = await history.get(`benchmarks/history?${MODEL}&${lengths}`);
      expect(rows.map(({ date }) => date)).toEqual(rows.map(({ date }) => date).sort());
      served.push(...rows);
    }
    expect(compare(served, sample('benchmarks-history'), correctedBenchmark, pointOf, LATER)).toMatchInlineSnapshot(`
      {
        "by pool": 435,
        "tp × ep": 336,
      }
    `);
  });

  it('evaluations', async () => {
    const served = await latest.get('evaluations');
    expect(compare(served, sample('evaluations'), correctedEval, ({ id }) => id)).toMatchInlineSnapshot(`
      {
        "renamed": 2,
        "score": 496,
        "single node": 457,
        "tp × ep": 140,
      }
    `);
  });

  it('reliability', async () => {
    const [served, given] = [await latest.get('reliability'), sample('reliability')];
    expect(sorted(served)).toEqual(sorted(given));
    expect(served.map(({ date }: Row) => date)).toEqual(given.map(({ date }: Row) => date));
  });

  it('workflow-info', async () => {
    const { runs, changelogs } = sample('workflow-info');
    const served = await latest.get('workflow-info?date=2026-06-14');
    expect([served.runs, served.changelogs]).toEqual([runs, changelogs]);
  });

  it('availability and submissions, which count the rows that the hub has, in the same fields', async () => {
    const rows: Row[] = sample('benchmarks');
    const [[available], { summary, volume }] = [sample('availability'), sample('submissions')];
    const served = await latest.get('availability');
    expect(sorted(served.map((row: Row) => pick(row, available)))).toEqual([
      ...new Set(sorted(rows.map((row) => pick(row, available)))),
    ]);
    const counted = await latest.get('submissions');
    expect(Object.keys(counted.summary[0]).sort()).toEqual(Object.keys(summary[0]).sort());
    expect(Object.keys(counted.volume[0])).toEqual(Object.keys(volume[0]));
    for (const { date, hardware, datapoints } of counted.volume) {
      expect(datapoints).toBe(rows.filter((row) => row.date === date && row.hardware === hardware).length);
    }
    expect(counted.summary.reduce((all: number, row: Row) => all + row.total_datapoints, 0)).toBe(rows.length);
  });

  it("are the rows of an assistant's views too, which have null for the widths that a row does not state", async () => {
    const views = new Views((await latest.opening).store, latest.home);
    const sql = `select c.*, isl, osl, conc, date, image, tput_per_gpu from latest_benchmarks join configs c on c.id = config_id`;
    const seen: Row[] = await views.read(({ copy }) => copy.database.prepare(sql).all());
    views.discard();
    const served: Row[] = await latest.get(`benchmarks?${MODEL}`);
    const { metrics, run_url, workers, ...fields } = sample('benchmarks')[0];
    const byThroughput = new Map(served.map((row) => [row.metrics.tput_per_gpu, row]));
    expect([seen.length, byThroughput.size]).toEqual([435, 435]);
    for (const row of seen) {
      const theirs = byThroughput.get(row.tput_per_gpu) as Row;
      const isEarly = theirs.disagg && !theirs.is_multinode;
      const expected = (name: string) => {
        if (isEarly && /^(prefill|decode)_/.test(name)) return null;
        if (isEarly && name.startsWith('num_') && theirs.num_prefill_gpu === 0) return null;
        return typeof theirs[name] === 'boolean' ? Number(theirs[name]) : theirs[name];
      };
      expect(pick(row, fields)).toEqual(Object.fromEntries(Object.keys(fields).map((name) => [name, expected(name)])));
    }
  });

  it('are known again when the hub that served them imports them', async () => {
    const files = { 'a.json': await latest.get(`benchmarks?${MODEL}`), 'b.json': await latest.get('evaluations') };
    expect(await latest.addFiles(files)).toMatchObject({ new: 0, duplicate: 435 + 531, conflicting: 0 });
  });
});
