// What a server's command line says of how it reads its model.
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { BLOCK_BYTES } from '../../core/fit/cache.ts';
import { type FitSettings, KV_TYPES } from '../../core/fit/report.ts';
import { sum } from '../../core/stats.ts';

export interface Launch {
  kv_type: FitSettings['kv_type'];
  /** How many GPUs read at once, or `all` of those in use. A split by layers reads one at a time. */
  parallel: number | 'all';
}

/** The value after the last of these flags, which is empty at the line's end. Undefined where none is given. */
type Option = (...names: string[]) => string | undefined;

function optionsOf(commandLine: string): Option {
  const words = commandLine.split(/\s+/).flatMap((word) => /^(--[\w.-]+)=(.*)$/.exec(word)?.slice(1) ?? [word]);
  // These servers take underscores for hyphens, and vLLM takes a setting's fields after a dot.
  const flags = words.map((word) => word.replaceAll('_', '-').replace(/\..*/, ''));
  return (...names) => {
    const at = flags.findLastIndex((flag) => names.includes(flag));
    return at < 0 ? undefined : (words[at + 1] ?? '');
  };
}

const DRAFTS = [
  '-md',
  '--model-draft',
  '--spec-draft-model',
  '--spec-draft-hf',
  '-hfd',
  '-hfrd',
  '--hf-repo-draft',
  '--spec-default',
];
const KEPT_ON_CPU = ['-ot', '--override-tensor', '-cmoe', '--cpu-moe', '-nkvo', '--no-kv-offload'];

function llamaCpp(option: Option, { structure }: Anatomy, onCpu: boolean): Launch | null {
  if (option(...DRAFTS, '--rpc') !== undefined || (option('--spec-type') ?? 'none') !== 'none') return null;
  const layers = Number(option('-ngl', '--gpu-layers', '--n-gpu-layers'));
  const isPartial =
    (layers >= 0 && layers <= (structure?.layers.length ?? 0)) ||
    Number(option('-ncmoe', '--n-cpu-moe')) > 0 ||
    option('-dev', '--device') === 'none' ||
    option(...KEPT_ON_CPU) !== undefined;
  if (isPartial && !onCpu) return null;
  const typeOf = (...names: string[]): Launch['kv_type'] => KV_TYPES.find((type) => type === option(...names)) ?? 'f16';
  const [keys, values] = [typeOf('-ctk', '--cache-type-k'), typeOf('-ctv', '--cache-type-v')];
  return {
    // The smaller of the two, so that the ceiling stays one.
    kv_type: BLOCK_BYTES[keys] < BLOCK_BYTES[values] ? keys : values,
    parallel: ['row', 'tensor'].includes(option('-sm', '--split-mode') ?? '') ? 'all' : 1,
  };
}

const SPECULATES = ['--speculative-config', '-sc', '--speculative-model', '--speculative-algorithm'];

function vllmOrSglang(option: Option, { tensors, weights_bytes }: Anatomy): Launch | null {
  // A file of settings could hold any of these.
  if (option(...SPECULATES, '--config') !== undefined || Number(option('--cpu-offload-gb')) > 0) return null;
  const isMostly = (types: RegExp): boolean =>
    sum(tensors.map(({ type, bytes }) => (types.test(type) ? bytes : 0))) > 0.9 * weights_bytes;
  // Weights that are converted as they load are not the size that their files say.
  const isQuantised = option('-q', '--quantization') !== undefined && isMostly(/^B?F16$/);
  if (isQuantised || isMostly(/^F32$/) !== /^(float32|float)$/.test(option('--dtype') ?? '')) return null;
  const parallel = Number(option('-tp', '--tensor-parallel-size', '--tp', '--tp-size') ?? 1);
  // The nearest type that is sized, which is 6% larger.
  const kv_type = option('--kv-cache-dtype')?.startsWith('fp8') ? 'q8_0' : 'f16';
  return Number.isInteger(parallel) && parallel > 0 ? { kv_type, parallel } : null;
}

/** Null where no ceiling holds: it speculates, leaves a part to the CPU, or converts its weights. */
export function launchOf(commandLine: string, anatomy: Anatomy, onCpu: boolean): Launch | null {
  const option = optionsOf(commandLine);
  return anatomy.format === 'safetensors' ? vllmOrSglang(option, anatomy) : llamaCpp(option, anatomy, onCpu);
}
