import fc from 'fast-check';
import { expect, test } from 'vitest';
import { codesOf } from '../../../../test/support/flags.ts';
import { folderOf, importer } from '../../../../test/support/importing.ts';
import { imported, llamaBenchTest } from '../../../../test/support/tool-files.ts';
import { hardwareOf, splitModelType } from './llama-bench-names.ts';

const TESTS = [
  llamaBenchTest({ n_prompt: 500, n_gen: 0, avg_ts: 250 }),
  llamaBenchTest({ n_depth: 4096 }),
  llamaBenchTest({ n_prompt: 500, avg_ts: 300 }),
];

function csv(delimiter = ',', point = '.') {
  const cell = (value: unknown) => (typeof value === 'string' ? value : `${Number(value)}`.replace('.', point));
  const rows = TESTS.map((row) => Object.values(row).map((value) => `"${cell(value)}"`));
  return [Object.keys(llamaBenchTest()), ...rows].map((cells) => cells.join(delimiter)).join('\n');
}

const LOG = `ggml_cuda_init: found 2 CUDA devices:
  Device 0: Acme GPU, compute capability 8.9, VMM: yes
  Device 1: Acme GPU, compute capability 8.9, VMM: yes
| model                  |     size | params | backend | ngl | ot          |           test |          t/s |
| ---------------------- | -------: | -----: | ------- | --: | ----------- | -------------: | -----------: |
| llama 1B Q4_K - Medium | 1.00 GiB | 1.00 B | CUDA    |  99 | (up|dn)=CPU |          pp500 | 250.00 ± 1.50 |
load_tensors: a line of the log
| llama 1B Q4_K - Medium | 1.00 GiB | 1.00 B | CUDA    |  99 | none        | tg100 @ d4096 | 50.00 ± 0.00 |

build: abc1234 (7000)
| model        | backend | threads | test        | t/s         |
| ------------ | ------- | ------: | ----------- | ----------: |
| llama 1B F16 | BLAS    |       4 | pp500+tg100 | 30.00 ± 9.00 |
`;

const byTest = <T extends { isl: number | null; osl: number | null }>(all: T[]) =>
  Object.fromEntries(all.map((one) => [`${one.isl}/${one.osl}`, one]));

test('a prompt gives a prefill speed, a reply a mean generation speed, and both together neither', async () => {
  const got = byTest((await imported(TESTS)).all);
  const lengths = (input: number, output: number) => ({
    mean_input_tokens: input,
    mean_output_tokens: output,
    std_tok_s: 1.5,
  });
  expect(got['500/0']?.metrics).toEqual({ ...lengths(500, 0), prefill_tok_s: 250 });
  const speeds = { output_throughput: 50.5, output_tput_per_gpu: 50.5, mean_tpot_ms: 20, mean_intvty: 50 };
  expect(got['0/100']?.metrics).toEqual({ ...lengths(0, 100), ...speeds });
  expect(got['500/100']?.metrics).toEqual({
    ...lengths(500, 100),
    total_token_throughput: 300,
    tput_per_gpu: 300,
    mean_e2el_ms: 2000,
  });
  expect(got['0/100']).toMatchObject({
    model_raw: 'tiny.gguf',
    precision_raw: 'Q4_K_M',
    hardware_raw: 'Acme GPU',
    gpus: 1,
  });
  expect(got['0/100']).toMatchObject({
    date: '2026-03-01',
    setup: { depth: 4096, n_threads: 8, flash_attn: 1 },
    flags: [],
  });
});

test('JSON, JSONL and CSV of one run are the same results, however they were saved', async () => {
  const { run } = await importer();
  const log = 'ggml_cuda_init: found 1 CUDA devices:\n';
  const jsonl = TESTS.map((row) => JSON.stringify(row)).join('\n');
  const report = await run(
    folderOf({
      'a.json': TESTS,
      'b.jsonl': jsonl,
      'c.csv': `${log}${csv()}\n${log}`,
      'd.csv': `Results\r\n${csv(';', ',').replaceAll('\n', '\r\n')}`,
      'e.txt': `${log}${jsonl}\n${log}`,
      'f.json':
        log +
        JSON.stringify(
          TESTS.map((row) => ({ ...row, samples_ts: [1.5, 2] })),
          null,
          2,
        ),
    }),
  );
  expect(report).toMatchObject({ new: 3, duplicate: 15, rejected: [] });
});

test('tests that differ only in a setting never merge', async () => {
  const { report } = await imported([
    llamaBenchTest(),
    llamaBenchTest({ n_threads: 4 }),
    llamaBenchTest({ flash_attn: 0 }),
  ]);
  expect(report.new).toBe(3);
});

test.each([
  ['UTF-8', LOG],
  ['UTF-16 from PowerShell', Buffer.from(`\ufeff${LOG.replaceAll('±', '┬▒').replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['colour', LOG.replace(/^\|/gm, '\u001b[0m|')],
  ['Latin-1', Buffer.from(LOG, 'latin1')],
])('Markdown tables are read among the lines of the log, in %s', async (_encoding, content) => {
  const { all, reasons } = await imported(content, 'out.log');
  const got = byTest(all);
  expect(reasons).toEqual([]);
  expect(got['0/100']).toMatchObject({
    model_raw: 'llama 1B',
    hardware_raw: 'Acme GPU',
    gpus: 2,
    details: { version: 'b7000' },
  });
  expect(got['0/100']).toMatchObject({
    setup: { depth: 4096, n_gpu_layers: 99 },
    metrics: { mean_tpot_ms: 20 },
    date: null,
  });
  expect([got['500/0']?.metrics.prefill_tok_s, codesOf(got['500/0'])]).toEqual([250, ['partial_offload']]);
  expect(got['500/100']).toMatchObject({ hardware: null, gpus: 0, precision_raw: 'F16', flags: [{ code: 'noisy' }] });
});

test('a test that was cut short is rejected, and so is a table with none', async () => {
  const cut = await imported(LOG.slice(0, LOG.indexOf('50.00 ± 0.00')), 'out.log');
  expect([cut.all.length, cut.reasons]).toEqual([1, ['It has 7 cells, and the header has 8.']]);
  const empty = await imported(LOG.split('\n').slice(0, 5).join('\n'), 'out.log');
  expect(empty.reasons).toEqual([expect.stringContaining('no test')]);
});

test('a spreadsheet’s row of totals is no test', async () => {
  const { all, reasons } = await imported('model_type,n_prompt,n_gen,avg_ts\nllama 1B F16,0,8,5\n,0,8,5', 'a.csv');
  expect([all.length, reasons]).toEqual([1, [expect.stringContaining('names no model')]]);
});

test('a prompt on the CPU beside a GPU is flagged', async () => {
  const { first } = await imported(llamaBenchTest({ n_gpu_layers: 0, n_prompt: 500, n_gen: 0 }));
  expect([first.gpus, codesOf(first)]).toEqual([0, ['partial_offload']]);
});

test.each([
  [{ backends: 'CPU', gpu_info: '' }, 'Acme CPU', 0],
  [{ backends: 'BLAS', cpu_info: 'MKL, Acme CPU' }, 'Acme CPU', 0],
  [{ n_gpu_layers: 0 }, 'Acme CPU', 0],
  [{ devices: 'none' }, 'Acme CPU', 0],
  [{ gpu_info: '' }, 'Acme CPU', 0],
  [{ backends: 'Metal,BLAS', n_gpu_layers: -1 }, 'Acme GPU', 1],
  [{ gpu_info: 'A, A, A' }, 'A', 3],
  [{ gpu_info: 'A (x, y) (RADV Z)' }, 'A (x, y)', 1],
  [{ gpu_info: 'A, B' }, null, null],
  [{ gpu_info: 'A, A', backends: 'CUDA,Vulkan' }, null, null],
  [{ gpu_info: 'A, B', split_mode: 'none', main_gpu: 1 }, 'B', 1],
  [{ gpu_info: 'A, B, C', tensor_split: '1.00/0.00/2.00' }, 'A + C', 2],
  [{ gpu_info: 'A, B, C', devices: 'CUDA2' }, 'C', 1],
])('hardware is what did the work: %j', (more, hardware_raw, gpus) => {
  expect(hardwareOf(llamaBenchTest(more))).toEqual({ hardware_raw, gpus });
});

test('early files have a column for each backend', () => {
  expect(hardwareOf({ cuda: '1', rpc: '0', gpu_info: 'A/A' })).toEqual({ hardware_raw: 'A', gpus: 2 });
  expect(hardwareOf({ cuda: false, metal: false, cpu_info: 'C' })).toEqual({ hardware_raw: 'C', gpus: 0 });
});

test('the precision is GGUF’s name for the file type, whatever the model', () => {
  const types = Object.entries({
    Q8_0: 'Q8_0',
    'mostly Q4_0': 'Q4_0',
    'all F32': 'F32',
    BF16: 'BF16',
    'Q3_K - Large': 'Q3_K_L',
    'Q2_K - Medium': 'Q2_K',
    'IQ4_XS - 4.25 bpw': 'IQ4_XS',
    'IQ3_S mix - 3.66 bpw': 'IQ3_M',
    'MXFP4 MoE': 'MXFP4_MOE',
    'Q4_K - Medium (guessed)': null,
  });
  fc.assert(
    fc.property(
      fc.stringMatching(/^[a-z][a-z\d-]{1,9} \d{1,3}B(\.A3B)?$/),
      fc.constantFrom(...types),
      (family, [type, precision]) => {
        expect(splitModelType(`${family} ${type}`)).toEqual({ family, precision });
      },
    ),
    { seed: 1 },
  );
});
