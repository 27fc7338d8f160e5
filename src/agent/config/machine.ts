// What an agent's file says of the machine: how to sample it, and what it has.
import type { Declared } from '../../core/fleet/member.ts';
import { withoutUndefined } from '../../core/json.ts';
import { toBytes, toNumber, toSeconds } from '../../core/numbers.ts';
import { type GpuFields, gpuFieldsSchema, machineFieldsSchema } from '../../core/overrides.ts';
import { INTERVAL_MS, MOST_KEPT } from '../../core/telemetry/settings.ts';
import type { Fields } from '../../services/plan/reader.ts';
import type { Pair } from '../../services/plan/yaml.ts';
import type { AgentConfig } from '../config.ts';
import type { ConfigReader } from './reader.ts';

export const HARDWARE_KEYS = { accelerator_type: [], accelerator_memory_gb: [], system_memory_gb: [], gpu_name: [] };

/** bench-race's floors. */
const LEAST = { interval_s: 0.25, buffer_len: 10 };

const ACCELERATORS = new Map<string, GpuFields>([
  ['cuda', { vendor: 'nvidia' }],
  ['metal', { vendor: 'apple', unified: true }],
  ['rocm', { vendor: 'amd' }],
]);

export function readSampler(reader: ConfigReader, section: Pair | undefined): AgentConfig['sampler'] {
  const fields = reader.section(section, { enabled: [], interval_s: [], buffer_len: [] });

  function within(key: keyof typeof LEAST, must: string, parse: (text: string) => number, most: number): number | null {
    const pair = fields[key];
    const given = reader.value(pair, must, (text) => (Number.isNaN(parse(text)) ? undefined : parse(text)));
    if (!pair || given === undefined) return null;
    const used = Math.min(most, Math.max(LEAST[key], given));
    if (used !== given) reader.remark(pair, `${pair.key} goes from ${LEAST[key]} to ${most}, so ${used} is used.`);
    return used;
  }
  const seconds = within('interval_s', 'seconds, such as 1 or 0.5', toSeconds, INTERVAL_MS.most / 1000);
  const keep = within('buffer_len', 'a number of samples, such as 120', toNumber, MOST_KEPT);
  return {
    enabled: reader.truth(fields.enabled),
    intervalMs: seconds === null ? undefined : Math.round(seconds * 1000),
    keep: keep === null ? undefined : Math.floor(keep),
  };
}

/** bench-race's `_gb` are GiB. A unit, where one is written, is obeyed. */
function bytesOf(text: string): number {
  const gib = toNumber(text);
  return Number.isNaN(gib) ? toBytes(text) : Math.round(gib * 2 ** 30);
}

export function readDeclared(reader: ConfigReader, said: Fields<keyof typeof HARDWARE_KEYS>): Declared | null {
  const size = machineFieldsSchema.shape.memory_bytes;
  const type = reader.value(said.accelerator_type, 'text', (text) => text.toLowerCase());
  if (type !== undefined && !ACCELERATORS.has(type)) {
    reader.unused(': it takes cuda, metal or rocm', said.accelerator_type);
  }
  const fields = withoutUndefined({ memory_bytes: reader.checked(said.system_memory_gb, size, bytesOf) });
  const gpu = withoutUndefined({
    ...ACCELERATORS.get(type ?? ''),
    name: reader.checked(said.gpu_name, gpuFieldsSchema.shape.name),
    memory_bytes: reader.checked(said.accelerator_memory_gb, size, bytesOf),
  });
  return Object.keys({ ...fields, ...gpu }).length > 0 ? { fields, gpu } : null;
}
