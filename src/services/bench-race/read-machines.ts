// machines.yaml, and machine_state.json beside it.
import { z } from 'zod';
import { type Declared, memberNameSchema, memberSettingsSchema } from '../../core/fleet/member.ts';
import { agentAddress } from '../../core/fleet/member-change.ts';
import { withoutUndefined } from '../../core/json.ts';
import { toBytes, toNumber } from '../../core/numbers.ts';
import { gpuFieldsSchema, machineFieldsSchema } from '../../core/overrides.ts';
import { fold } from '../../core/registry/registry.ts';
import { oneLine } from '../../core/text.ts';
import type { ImportedSettings } from '../../store/imports/setup.ts';
import type { Pair, Written } from '../plan/yaml.ts';
import { checked, itemsOf, type Reading, refuse, textOf, truthOf } from './reading.ts';

export interface ListedMachine {
  name: string;
  row: number;
  settings: ImportedSettings;
}

const MOST_MACHINES = 1000;
const DETECTED = 'Pitwall detects it, and bench-race did not use it.';

const MACHINE_KEYS = {
  ...{ machine_id: null, agent_base_url: null, label: null, notes: null, logo: null, vendor: null, excluded: null },
  ...{ cpu_cores: null, total_system_ram_bytes: null, gpu: null },
  cpu_physical_cores: 'Pitwall counts threads, which cpu_cores gives.',
};
const GPU_KEYS = {
  name: null,
  type: null,
  vram_bytes: null,
  cuda_compute: null,
  driver_version: DETECTED,
  pci_bus: DETECTED,
};

const textUpTo = (most: number): z.ZodString => z.string().max(most, `must be at most ${most} characters`);
const typeSchema = z.enum(['unified', 'discrete'], 'must be unified or discrete');
const lowerCased = (text: string): string => text.toLowerCase();

/** Python's YAML lets `_` group a number's digits. */
const bytesOf = (text: string): number => toBytes(text.replaceAll('_', '').replace(/e\+/i, 'e'));

function capabilityOf(pair: Pair | undefined): string | undefined {
  const parts = itemsOf(pair).map((value) => textOf({ key: pair?.key ?? '', value }));
  if (pair === undefined || parts.length === 0) return undefined;
  const written = parts.join('.');
  return /^\d{1,2}\.\d$/.test(written) ? written : refuse(pair, `${pair.key} must be like [12, 0].`);
}

function declaredOf(reading: Reading, said: Partial<Record<keyof typeof MACHINE_KEYS, Pair>>): Declared | null {
  const { name, type, vram_bytes, cuda_compute } = reading.section(said.gpu, GPU_KEYS);
  const kind = checked(type, typeSchema, lowerCased);
  const fields = withoutUndefined({
    cores: checked(said.cpu_cores, machineFieldsSchema.shape.cores, toNumber),
    memory_bytes: checked(said.total_system_ram_bytes, machineFieldsSchema.shape.memory_bytes, bytesOf),
  });
  const gpu = withoutUndefined({
    name: checked(name, gpuFieldsSchema.shape.name),
    unified: kind && kind === 'unified',
    memory_bytes: checked(vram_bytes, gpuFieldsSchema.shape.memory_bytes, bytesOf),
    compute_capability: capabilityOf(cuda_compute),
  });
  return Object.keys({ ...fields, ...gpu }).length > 0 ? { fields, gpu } : null;
}

function vendorOf(reading: Reading, logo: Pair | undefined, vendor: Pair | undefined): ImportedSettings['vendor'] {
  if (logo && vendor) reading.noteUnused(vendor.key, 'logo wins over it.');
  const pair = logo ?? vendor;
  const { data = null, error } = memberSettingsSchema.shape.vendor.safeParse(textOf(pair)?.toLowerCase());
  if (pair && error) reading.noteUnused(pair.key, 'It takes apple, nvidia, amd, intel or other.');
  return data;
}

export function readMachines(reading: Reading, tree: Written): ListedMachine[] {
  const list = reading.section({ key: '', value: tree }, { machines: null }).machines;
  if (list?.value.kind !== 'list')
    return refuse(list ?? tree, 'It must hold a `machines` list, each starting with `- machine_id: NAME`.');
  if (list.value.items.length > MOST_MACHINES) refuse(list, `It may list at most ${MOST_MACHINES} machines.`);
  const names = new Set<string>();
  return reading.each(list.value.items, (value) => {
    const said = reading.section({ key: '', value }, MACHINE_KEYS);
    const name = checked(said.machine_id, memberNameSchema) ?? refuse(value, 'It has no machine_id. Give it one.');
    if (names.has(fold(name)))
      refuse(value, `An earlier machine is called ${oneLine(name, 60)} too. Give each its own machine_id.`);
    const address = textOf(said.agent_base_url);
    const settings = {
      label: checked(said.label, textUpTo(200)) ?? null,
      notes: checked(said.notes, textUpTo(4000)) ?? null,
      vendor: vendorOf(reading, said.logo, said.vendor),
      address: address === undefined ? null : agentAddress(checked(said.agent_base_url, textUpTo(1900)) ?? ''),
      excluded: truthOf(said.excluded) ?? false,
      declared: declaredOf(reading, said),
    };
    names.add(fold(name));
    return { name, settings };
  });
}

/** Which machines were switched off in bench-race's page. */
export function readState(reading: Reading, tree: Written): ListedMachine[] {
  if (tree.kind === 'nothing') return [];
  if (tree.kind !== 'map') return refuse(tree, 'It must be like {"NAME": {"excluded": true}}.');
  const read = reading.each(
    tree.pairs.map((pair): Written => ({ kind: 'map', line: pair.line, pairs: [pair] })),
    (entry) => {
      const [{ key, value }] = (entry as { pairs: Pair[] }).pairs as [Pair];
      return { name: key.trim(), excluded: truthOf(reading.section({ key: '', value }, { excluded: null }).excluded) };
    },
  );
  return read.flatMap(({ excluded, ...entry }) =>
    excluded === undefined ? [] : [{ ...entry, settings: { excluded } }],
  );
}
