// The keys that only bench-race's agent.yaml has: those that describe an engine, and those without effect.
import type { Fields } from '../../services/plan/reader.ts';
import type { Pair } from '../../services/plan/yaml.ts';
import type { EngineFields } from './engines.ts';
import type { ConfigReader } from './reader.ts';

const none = <K extends string>(...names: K[]): Record<K, string[]> =>
  Object.fromEntries(names.map((name) => [name, [] as string[]])) as Record<K, string[]>;

export const BENCH_RACE_KEYS = none(
  'bind_host',
  'bind_port',
  'ollama_base_url',
  'ollama',
  'vllm',
  'timeouts',
  'comfyui',
  'comfyui_base_url',
  'compute',
  'logging',
  'tags',
  'tests',
  'auto_delete_ollama',
  'llm_models',
  'whisper_models',
  'sdxl_profiles',
);

const COMFYUI_KEYS = [
  'enabled',
  'host',
  'port',
  'base_url',
  'install_dir',
  'checkpoints_dir',
  'cache_path',
  'debug',
  'allow_cpu_fallback',
  'cpu_fallback_on',
];

const NO_IMAGES = ' yet: Pitwall does not generate images';

type Said = Fields<keyof typeof BENCH_RACE_KEYS>;

function ollamaOf(reader: ConfigReader, said: Said): EngineFields | null {
  const own = reader.section(said.ollama, none('enabled', 'base_url', 'health_endpoint', 'start_command'));
  const timeouts = reader.section(said.timeouts, none('ollama_start_timeout_s', 'comfyui_start_timeout_s'));
  reader.unused(NO_IMAGES, timeouts.comfyui_start_timeout_s);
  if (!(said.ollama ?? said.ollama_base_url) || reader.truth(own.enabled) === false) {
    reader.unused(': the file offers no Ollama', timeouts.ollama_start_timeout_s);
    return null;
  }
  const [flat, nested] = [said.ollama_base_url, own.base_url];
  if (flat && nested && reader.literal(flat) !== reader.literal(nested)) {
    reader.unused(': ollama_base_url, which bench-race raced on, gives another address', nested);
  }
  return {
    address: flat ?? nested,
    command: own.start_command,
    ready: own.health_endpoint,
    timeout: timeouts.ollama_start_timeout_s,
  };
}

function vllmOf(reader: ConfigReader, said: Said): EngineFields | null {
  const own = reader.section(said.vllm, none('enabled', 'host', 'port', 'install_dir', 'extra_args'));
  reader.unused(': give the whole command as engines.vllm.command', own.install_dir, own.extra_args);
  return said.vllm && reader.truth(own.enabled) !== false ? { host: own.host, port: own.port } : null;
}

/** Its `ollama` and `vllm`, in the keys of an entry under `engines`. */
export function benchRaceEngines(reader: ConfigReader, said: Said): Map<string, EngineFields> {
  const engines = Object.entries({ ollama: ollamaOf(reader, said), vllm: vllmOf(reader, said) });
  return new Map(engines.flatMap(([name, fields]) => (fields ? [[name, fields]] : [])));
}

export function nameUnused(reader: ConfigReader, said: Said): void {
  const inside = (section: keyof Said, ...keys: string[]): (Pair | undefined)[] =>
    Object.values(reader.section(said[section], none(...keys)));
  reader.unused(
    ': an agent dials its hub, and listens only when given --port or `port`',
    said.bind_host,
    said.bind_port,
  );
  reader.unused(NO_IMAGES, said.comfyui_base_url, ...inside('comfyui', ...COMFYUI_KEYS));
  reader.unused(
    ' in Pitwall',
    ...inside('compute', 'default_algorithm', 'progress_interval_s'),
    ...inside('logging', 'level', 'log_dir'),
    said.tags,
    said.tests,
  );
  reader.unused(': a model is deleted only when you ask', said.auto_delete_ollama);
  reader.unused(
    ": bench-race deprecated such lists, and the hub's policy names the models",
    said.llm_models,
    said.whisper_models,
    said.sdxl_profiles,
  );
}
