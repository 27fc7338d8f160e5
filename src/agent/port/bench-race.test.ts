import { expect, it } from 'vitest';
import { anEngine } from '../../../test/support/adverts.ts';
import { aCard, GIB, machineWith, RTX_4090 } from '../../../test/support/cards.ts';
import { aGpuSample, aSample } from '../../../test/support/samples.ts';
import { capabilitiesOf, runtimeMetricsOf } from './bench-race.ts';

const naming = { machine_id: 'rtx', label: 'RTX box' };
const ONBOARD = aCard('Intel UHD 770', 1, { vendor: 'intel', unified: true });
const desktop = machineWith([ONBOARD, RTX_4090]);

it("gives every field of bench-race's capabilities, for the GPU that an engine would use", () => {
  const stopped = { ...anEngine('vllm', ['stale']), problem: 'It does not answer.' };
  expect(capabilitiesOf(naming, desktop, [anEngine('ollama', ['qwen3:8b']), stopped])).toEqual({
    ...naming,
    tests: ['llm_generate'],
    llm_models: [],
    whisper_models: [],
    sdxl_profiles: [],
    accelerator_type: 'cuda',
    accelerator_memory_gb: 24,
    system_memory_gb: 64,
    gpu_name: 'NVIDIA GeForce RTX 4090',
    gpu_vram_bytes: 24 * GIB,
    gpu_type: 'discrete',
    cuda_compute: [8, 9],
    cpu_cores: 8,
    cpu_physical_cores: null,
    total_system_ram_bytes: 64 * GIB,
    ollama_reachable: true,
    ollama_models: ['qwen3:8b'],
    vllm_reachable: false,
    vllm_models: [],
    active_backend: null,
    agent_reachable: null,
    comfyui_gpu_ok: null,
    comfyui_cpu_ok: null,
  });
});

it.each([
  [aCard('NVIDIA GB10', 128, { unified: true, compute_capability: '12.1' }), 'cuda', 'unified', [12, 1]],
  [aCard('Apple M3 Max', 64, { vendor: 'apple', unified: true }), 'metal', 'unified', null],
  [aCard('Radeon RX 7900 XTX', 24, { vendor: 'amd', compute_capability: 'gfx1100' }), 'rocm', 'discrete', null],
  [ONBOARD, null, null, null],
])('describes the $name', (gpu, accelerator_type, gpu_type, cuda_compute) => {
  const machine = machineWith([gpu], gpu.vendor === 'apple' ? { os: 'darwin 24' } : {});
  expect(capabilitiesOf(naming, machine, [])).toMatchObject({ accelerator_type, gpu_type, cuda_compute });
});

it('gives samples as parallel lists, in seconds and MiB, with null for what was not read', () => {
  const gpus = [aGpuSample({ util_pct: 3 }), aGpuSample({ util_pct: 90, memory_bytes: 6 * GIB })];
  const samples = [aSample(1000), aSample(1500, { cpu_pct: 12.5, ram_bytes: 8 * GIB, gpus })];
  expect(runtimeMetricsOf(desktop, { machine_id: 'a', interval_ms: 500, keep: 10, samples })).toEqual({
    sampler_interval_s: 0.5,
    timestamps: [1, 1.5],
    cpu_pct: [null, 12.5],
    gpu_pct: [null, 90],
    vram_used_mib: [null, 6144],
    vram_total_mib: [null, 24_576],
    system_mem_used_mib: [null, 8192],
    system_mem_total_mib: [65_536, 65_536],
    ram_used_bytes: [null, 8 * GIB],
    ram_total_bytes: [64 * GIB, 64 * GIB],
    gpu_metrics_available: true,
  });
});
