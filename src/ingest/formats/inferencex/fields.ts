// What each field of a benchmark or eval row is. A new metric needs no line here, but is then reported as unknown.

/** `said` is read later by its name. `setup` and `detail` are kept as they come. */
type Role = 'metric' | 'power' | 'said' | 'setup' | 'detail' | 'ignored';

export interface Field {
  role: Role;
  /** Pitwall's name for it. */
  name: string;
  scale: number;
  /** No request takes no time, so a 0 stands for a figure that was never measured. */
  isZeroMissing: boolean;
}

export const STATISTICS = ['mean', 'median', 'p75', 'p90', 'p95', 'p99', 'p99.9'];
export const CPU_POWER = words(`avg_cpu_socket_power_w avg_total_cpu_power_w total_cpu_energy_j
  avg_total_module_power_w total_module_energy_j`);

export const FIELDS = new Map<string, Field>();

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

function define(role: Role, key: string, name = key, more: Partial<Field> = {}): void {
  FIELDS.set(key, { role, name, scale: 1, isZeroMissing: false, ...more });
}

/** `key`, or `key>name` where Pitwall calls it something else. */
function defineAll(role: Role, list: string): void {
  for (const [key = '', name] of words(list).map((word) => word.split('>'))) define(role, key, name);
}

for (const statistic of [...STATISTICS, 'std']) {
  const isSpread = statistic === 'std';
  for (const latency of ['ttft', 'tpot', 'itl', 'e2el', 'full_response_itl']) {
    const key = `${statistic}_${latency}`;
    define('metric', key, `${key}_ms`, { scale: 1000, isZeroMissing: !isSpread });
  }
  for (const amount of ['qps', 'input_tokens', 'output_tokens_actual', 'output_tokens_expected']) {
    define('metric', `${statistic}_${amount}`);
  }
  // The source's spread of a speed is one over the spread of a time, which means nothing.
  define(isSpread ? 'ignored' : 'said', `${statistic}_intvty`);
  for (const speed of ['full_response_intvty', 'e2e_norm_intvty']) {
    define(isSpread ? 'ignored' : 'metric', `${statistic}_${speed}`);
  }
}

defineAll(
  'metric',
  `total_tput_tps>total_token_throughput output_tput_tps>output_throughput input_tput_tps>input_throughput
  duration_seconds>duration_s total_prompt_tokens total_generation_tokens total_requests_completed
  theoretical_cache_hit_rate response_cache_hit_rate kv_cache_pool_tokens
  server_gpu_cache_hit_rate server_cpu_cache_hit_rate server_external_cache_hit_rate server_overall_cache_hit_rate
  server_frontend_cache_hit_rate server_router_kv_hit_rate server_router_shared_cache_hit_rate
  server_prefix_cache_hits server_prefix_cache_queries server_external_prefix_cache_hits
  server_external_prefix_cache_queries server_frontend_cached_tokens server_frontend_input_tokens
  gpu_kv_cache_usage_pct cpu_kv_cache_usage_pct kv_cache_cpu_used_tokens kv_cache_cpu_total_tokens
  kv_offload_bytes_gpu_to_cpu kv_offload_bytes_cpu_to_gpu kv_offload_time_gpu_to_cpu kv_offload_time_cpu_to_gpu
  kv_offload_bandwidth_gpu_to_cpu_bytes_per_second kv_offload_bandwidth_cpu_to_gpu_bytes_per_second
  prompt_tokens_gpu_cache_hit prompt_tokens_cpu_or_external_cache_hit prompt_tokens_computed
  score score_se em_strict em_strict_se em_flexible em_flexible_se n_eff`,
);

defineAll(
  'power',
  `avg_power_w p75_power_w p90_power_w avg_total_gpu_power_w p75_total_gpu_power_w p90_total_gpu_power_w
  total_gpu_energy_j joules_per_input_token joules_per_output_token joules_per_total_token joules_per_successful_query
  prefill_avg_power_w decode_avg_power_w prefill_gpu_energy_j decode_gpu_energy_j
  prefill_joules_per_input_token decode_joules_per_output_token
  avg_temp_c peak_temp_c avg_util_pct avg_mem_used_mb ${CPU_POWER.join(' ')}`,
);

defineAll(
  'said',
  `hw hardware model infmax_model_prefix model_prefix framework precision spec_decoding spec_method>spec_decoding mtp
  isl osl conc users image date timestamp run_url error benchmark_outcome
  disagg is_multinode num_gpus num_prefill_gpu num_decode_gpu prefill_hw decode_hw
  scenario_type benchmark_type dataset offloading offload_mode kv_offloading kv_offload_backend router
  recipe_fingerprint recipe-fingerprint>recipe_fingerprint
  tput_per_gpu input_tput_per_gpu output_tput_per_gpu num_requests_total num_requests_successful request_accounting
  input_tput_per_prefill_gpu output_tput_per_decode_gpu pitwall
  power_valid cpu_power_valid power_metric_schema_version workers task score_name source`,
);
for (const role of ['', 'prefill_', 'decode_']) {
  for (const size of words('tp ep pp dcp_size pcp_size dp_attention num_workers')) define('said', role + size);
}

defineAll(
  'setup',
  `dp kv_p2p_transfer router_name>router router_version kv_offload_backend_version>offload_backend_version
  allocated_cpu_dram_gb num_aggregate_gpu`,
);
defineAll('detail', 'lm_eval_version>version warnings power_invalid_reasons power_audit result_schema_version');
// The database's own keys, and what differs between two routes for one measurement.
defineAll(
  'ignored',
  `id config_id workflow_run_id server_log_id trace_replay_id run_started_at
  curve_date curve_workflow_run_id curve_run_started_at metrics request_metrics server_metrics
  eval_concs completed_eval_concs failed_eval_concs`,
);
