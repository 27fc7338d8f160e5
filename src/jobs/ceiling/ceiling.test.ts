import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { tinyLlama, writeGguf } from '../../../test/support/gguf.ts';
import { MACHINE } from '../../../test/support/jobs.ts';
import { aResult, resolved } from '../../../test/support/records.ts';
import { FACTS } from '../../../test/support/replay.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { type Gpu, gpuOf, type Machine } from '../../core/machine.ts';
import { parseSpec } from '../../core/spec.ts';
import type { Session, SessionFacts } from '../../engines/engine.ts';
import { probeMemory } from '../../machine/bandwidth/probe.ts';
import type { Job } from '../job.ts';
import { localPlacement, remotePlacement } from '../placement.ts';
import { emptyResult } from '../result.ts';
import { openCeiling } from './ceiling.ts';
import { launchOf } from './launch.ts';
import { anatomyOfSession } from './model.ts';

vi.mock('../../machine/bandwidth/probe.ts', () => ({ probeMemory: vi.fn() }));

beforeEach(() => {
  vi.stubEnv('PITWALL_HOME', tempFolder());
  vi.mocked(probeMemory).mockReset().mockResolvedValue({ gb_s: 50, quiet: true });
});

const card = (fields: Partial<Gpu> = {}) =>
  gpuOf({ name: 'NVIDIA GeForce RTX 4090', vendor: 'nvidia', unified: false, bandwidth_gb_s: 1008, ...fields });
const chip = (name: string, vendor: Gpu['vendor'], cores?: number) => gpuOf({ name, vendor, unified: true, cores });

interface Scene {
  machine?: Partial<Machine>;
  facts?: Partial<SessionFacts>;
  spec?: object;
  remote?: boolean;
  gguf?: string;
}

/** The metrics of two requests of 100 tokens in and 40 out, as they would be read. */
async function metricsOf({ remote, gguf, ...scene }: Scene) {
  const machine = { ...MACHINE, ...scene.machine };
  const facts = { ...FACTS, backend: machine.gpus?.length || remote ? 'gpu' : 'cpu', ...scene.facts };
  const lane = { engine: 'builtin', model: 'tiny.gguf' };
  const spec = parseSpec({ kind: 'sweep', lanes: [lane], concurrency: [1], ...scene.spec });
  const job = { run_id: 'run-1', date: '2026-01-02', spec, machine, signal: new AbortController().signal } as Job;
  const weights = { gguf: gguf ?? writeGguf(join(tempFolder(), 'tiny.gguf'), tinyLlama()) };
  const placement = remote ? remotePlacement(facts, 'http://127.0.0.1:1') : localPlacement(facts, machine);
  const withCeiling = await openCeiling(job, { facts, weights } as Session, placement);
  const point = { isl: 100, osl: 40, prompt: null, concurrency: 1, rate: null };
  const metrics = { completed: 2, total_input_tokens: 200, total_output_tokens: 80, median_intvty: 100 };
  const empty = emptyResult(job, { index: 0, lane, facts, placement }, point, null);
  return resolved(withCeiling(aResult({ ...empty, status: 'ok', metrics }))).metrics;
}

it('counts the weights that are read, and the cache at its mean depth', async () => {
  const { tensors } = tinyLlama();
  const weights = tensors.map(({ name, bytes = 0 }) => (name === 'token_embd.weight' ? bytes / 64 : bytes));
  const bytes = weights.reduce((a, b) => a + b) + 120 * 2 * 2 * (64 + 64) * 2;
  expect(await metricsOf({})).toMatchObject({ bytes_per_token: bytes, ceiling_tok_s: 50e9 / bytes });
});

it.each<[string, Scene, number | undefined, number]>([
  ['a CPU', {}, 50, 1],
  ["a CPU with the user's figure", { machine: { bandwidth_gb_s: 90 } }, 90, 0],
  [
    'the CPU of a Mac',
    { machine: { cpu: 'Apple M1 Max', gpus: [chip('Apple M1 Max', 'apple')] }, facts: { backend: 'cpu' } },
    50,
    1,
  ],
  ['a card', { machine: { gpus: [card()] } }, 1008, 0],
  ['two cards, by layers', { machine: { gpus: [card(), card()] } }, 1008, 0],
  [
    "a card with the user's figure",
    { machine: { gpus: [card({ bandwidth_gb_s: 900 })], overridden: ['gpus.0.bandwidth_gb_s'] } },
    900,
    0,
  ],
  ['an unknown card', { machine: { gpus: [card({ name: 'Mystery', bandwidth_gb_s: null })] } }, undefined, 0],
  [
    'a MIG instance',
    { machine: { gpus: [card({ mig: [{ profile: '1g.10gb', memory_bytes: 1e10 }] })] } },
    undefined,
    0,
  ],
  ['a card too small for the model', { machine: { gpus: [card({ memory_bytes: 1000 })] } }, undefined, 0],
  ["a chip's variant", { machine: { gpus: [chip('Apple M4 Max', 'apple', 32)] } }, 410, 0],
  ['a chip with no figure', { machine: { gpus: [chip('Apple M5 Ultra', 'apple')] } }, undefined, 0],
  ['integrated graphics', { machine: { gpus: [chip('Radeon 680M', 'amd')] } }, 50, 1],
  [
    'a partial offload',
    { machine: { gpus: [card()] }, facts: { flags: [{ code: 'partial_offload', message: '' }] } },
    undefined,
    0,
  ],
  [
    'a GPU that discovery did not name',
    { machine: { gpus: [card({ hardware: 'rtx4090' }), card({ hardware: 'rtx4090' })] }, facts: { gpus: ['Other'] } },
    undefined,
    0,
  ],
  [
    'unlike cards',
    {
      machine: { gpus: [card({ hardware: 'rtx4090' }), card({ name: 'Tesla T4' })] },
      facts: { gpus: [card().name, 'Tesla T4'] },
    },
    undefined,
    0,
  ],
  ['speculation', { facts: { specMethod: 'mtp' } }, undefined, 0],
  ['several streams', { spec: { concurrency: [2] } }, undefined, 0],
  ['a remote engine', { remote: true }, undefined, 0],
  ['a remote engine on declared hardware', { remote: true, spec: { hardware: 'gb10' } }, 273, 0],
  [
    'a remote CPU beside a declared chip',
    { remote: true, facts: { backend: 'cpu' }, spec: { hardware: 'gb10' } },
    undefined,
    0,
  ],
  ['a file that cannot be read', { gguf: 'missing.gguf' }, undefined, 0],
])('takes the right bandwidth for %s, and probes only if it must', async (_, scene, bandwidth, probes) => {
  expect((await metricsOf(scene)).bandwidth_gb_s).toBe(bandwidth);
  expect(probeMemory).toHaveBeenCalledTimes(probes);
});

it('does not probe while another machine is being timed', async () => {
  // A documentation address, which is compared with this machine's own and never dialled.
  const lanes = ['builtin', 'http://192.0.2.1:8000'].map((engine) => ({ engine, model: 'm' }));
  expect(await metricsOf({ spec: { lanes } })).not.toHaveProperty('ceiling_share');
  expect(probeMemory).not.toHaveBeenCalled();
});

it("reads a local server's safetensors from Hugging Face's cache, and never a remote one's", async () => {
  const cache = tempFolder();
  vi.stubEnv('HF_HUB_CACHE', cache);
  const [refs, snapshot] = ['refs', 'snapshots/abc'].map((path) => join(cache, 'models--a--b', path)) as [
    string,
    string,
  ];
  for (const folder of [refs, snapshot]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(refs, 'main'), 'abc');
  const sizes = { num_hidden_layers: 1, hidden_size: 8, num_attention_heads: 2, intermediate_size: 8, vocab_size: 4 };
  writeFileSync(join(snapshot, 'config.json'), JSON.stringify({ model_type: 'llama', ...sizes }));
  const header = JSON.stringify({ 'lm_head.weight': { dtype: 'BF16', shape: [4, 8], data_offsets: [0, 64] } });
  const length = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  writeFileSync(join(snapshot, 'model.safetensors'), Buffer.concat([length, Buffer.from(header), Buffer.alloc(64)]));
  const read = (safetensors: string, isHere: boolean) =>
    anatomyOfSession({ facts: FACTS, weights: { safetensors } } as Session, isHere, new AbortController().signal);

  for (const name of ['a/b', snapshot]) expect(await read(name, true)).toMatchObject({ weights_bytes: 64 });
  expect([await read('a/b', false), await read('a/absent', true)]).toEqual([null, null]);
});

describe("a server's command line", () => {
  const model = (format: string, type: string) =>
    ({ format, weights_bytes: 10, tensors: [{ type, bytes: 10 }], structure: { layers: Array(32) } }) as Anatomy;
  const plain = { kv_type: 'f16', parallel: 1 };

  it.each([
    ['-m a.gguf -ngl 99', plain],
    ['-ngl auto --spec-type none -ncmoe 0', plain],
    ['-ngl -1 -ctk q8_0 --cache-type-v=q8_0', { kv_type: 'q8_0', parallel: 1 }],
    ['-sm row', { kv_type: 'f16', parallel: 'all' }],
    ['-ngl 99 -ngl 20', null],
    ['--n-cpu-moe 4', null],
    ['--cpu-moe', null],
    ['-md draft.gguf', null],
    ['--spec-type ngram-mod', null],
  ])('llama-server %s gives %o', (flags, expected) => {
    expect(launchOf(`llama-server ${flags}`, model('gguf', 'Q4_K'), false)).toEqual(expected);
  });

  it('has nothing to offload on a CPU', () => {
    expect(launchOf('llama-server -ngl 0', model('gguf', 'Q4_K'), true)).toEqual(plain);
  });

  it.each([
    ['--data-parallel-size 4 -pp 2', 'BF16', plain],
    ['--tensor_parallel_size=4 --kv-cache-dtype fp8_e4m3', 'BF16', { kv_type: 'q8_0', parallel: 4 }],
    ['--quantization awq', 'I32', plain],
    ['--quantization fp8', 'BF16', null],
    ['', 'F32', null],
    ['--dtype float32', 'F32', plain],
    ['--speculative-config.method mtp', 'BF16', null],
    ['--cpu-offload-gb 10', 'BF16', null],
  ])('vllm %s on %s gives %o', (flags, type, expected) => {
    expect(launchOf(`vllm serve a/b ${flags}`, model('safetensors', type), false)).toEqual(expected);
  });
});
