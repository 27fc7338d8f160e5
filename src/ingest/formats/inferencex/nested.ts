// The nested agentic row, under the names of the flat one.
import { isObject } from '../../../core/json.ts';
import type { Json } from '../../format.ts';
import { tryNumber } from '../../values.ts';

/** By path below `request_metrics` or `server_metrics`: a leaf's name, or a group's with `*` for the leaf's key. */
const NAMES = new Map<string, string | null>([
  ['qps', '*_qps'],
  ['qps.window_seconds', null],
  ['qps.samples', null],
  ['tokens.input', '*_input_tokens'],
  ['tokens.output_actual', '*_output_tokens_actual'],
  ['tokens.output_expected', '*_output_tokens_expected'],
  ['throughput', '*'],
  ['throughput.input.tokens_per_second', 'input_tput_tps'],
  ['throughput.output.tokens_per_second', 'output_tput_tps'],
  ['throughput.total.tokens_per_second', 'total_tput_tps'],
  ['throughput.per_gpu.total_tput_tps', 'tput_per_gpu'],
  ['throughput.per_gpu.input_tput_tps', 'input_tput_per_gpu'],
  ['throughput.per_gpu.output_tput_tps', 'output_tput_per_gpu'],
  ['cache', 'server_*'],
  ['cache.theoretical_cache_hit_rate', 'theoretical_cache_hit_rate'],
  ['kv_cache.gpu_usage_pct', 'gpu_kv_cache_usage_pct'],
  ['kv_cache.cpu_usage_pct', 'cpu_kv_cache_usage_pct'],
  ['kv_cache.gpu_total_tokens', 'kv_cache_pool_tokens'],
  ['tokens.prompt_total', 'total_prompt_tokens'],
  ['tokens.generation_total', 'total_generation_tokens'],
  ['tokens.requests_completed', 'total_requests_completed'],
  ['tokens.prompt_by_source', 'prompt_tokens_*'],
  ['tokens.prompt_by_source.raw', null],
  ['metric_count', null],
]);

function nameAt(group: string, key: string): string {
  const pattern = NAMES.get(group) ?? (group.startsWith('latency.') ? `*_${group.slice('latency.'.length)}` : null);
  if (pattern === null) return (group ? `${group}.${key}` : key).replaceAll('.', '_');
  return pattern.replace('*', () => (key === 'p50' ? 'median' : key));
}

function gather(node: Json, group: string, flat: Json): void {
  for (const written in node) {
    const key = written.toLowerCase();
    const path = group ? `${group}.${key}` : key;
    const value = node[written];
    const named = NAMES.get(path);
    if (named === null) continue;
    if (isObject(value)) gather(value, path, flat);
    // Text where a figure belongs is passed on, to be refused by name.
    else if (typeof tryNumber(value) === 'number' || (typeof value === 'string' && group !== '')) {
      flat[named && !named.includes('*') ? named : nameAt(group, key)] = value;
    }
  }
}

export function flattened({ request_metrics, server_metrics }: Json): Json {
  const flat: Json = Object.create(null);
  for (const part of [request_metrics, server_metrics]) if (isObject(part)) gather(part, '', flat);
  return flat;
}
