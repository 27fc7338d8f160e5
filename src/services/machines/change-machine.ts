// What `pitwall machines set` does.
import type { Ownership } from '../../core/doctor.ts';
import { PitwallError } from '../../core/errors.ts';
import type { Declared } from '../../core/fleet/member.ts';
import { formatBytes } from '../../core/format.ts';
import type { Machine } from '../../core/machine.ts';
import { changedOverrides, type OverrideChange } from '../../core/override-change.ts';
import { type GpuFields, gpuFieldsSchema } from '../../core/overrides.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { listAll } from '../../core/text.ts';
import { changeSettings } from '../../store/machines.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { configuredBy } from './configured.ts';

export interface MachineChange extends OverrideChange {
  /** Laid over what is stored, after `unset` has taken away `cost` or `power_w`. */
  cost?: Partial<Ownership>;
}

const NEEDED = {
  price_usd: '--price',
  lifetime_years: '--lifetime',
  utilization: '--utilization',
  usd_per_kwh: '--electricity',
};

function changedOwnership(before: Ownership | null, { unset = [], cost = {} }: MachineChange): Ownership | null {
  const kept =
    before && !unset.includes('cost') ? { ...before, ...(unset.includes('power_w') && { power_w: null }) } : null;
  if (Object.keys(cost).length === 0) return kept;
  const ownership = { power_w: null, ...kept, ...cost };
  const missing = Object.entries(NEEDED).flatMap(([field, flag]) => (field in ownership ? [] : [flag]));
  if (missing.length === 0) return ownership as Ownership;
  throw new PitwallError('usage', `A cost also needs ${listAll(missing)}. Pitwall assumes none of them.`);
}

/** The key for any name of the entry. */
function withKey(fields: GpuFields, registry: Registry): GpuFields {
  if (!fields.hardware) return fields;
  const hardware = registry.keyOf('gpu', fields.hardware);
  if (hardware !== null) return { ...fields, hardware };
  throw new PitwallError(
    'usage',
    `The registry has no hardware "${fields.hardware}". \`pitwall registry list gpu\` lists it all, and \`pitwall add gpu\` adds more.`,
  );
}

/** Its vendor and memory come from its registry entry, where they are not given. */
function declared(given: GpuFields, registry: Registry): GpuFields {
  const fields = withKey(given, registry);
  const key = fields.hardware === undefined ? registry.keyOf('gpu', fields.name ?? '') : fields.hardware;
  const { vendor: maker, specs } = registry.entries.gpu.get(key ?? '') ?? {};
  const named = maker ?? fields.name?.split(' ')[0];
  const vendor = fields.vendor ?? gpuFieldsSchema.shape.vendor.safeParse(named?.toLowerCase()).data;
  if (!vendor) throw new PitwallError('usage', `The maker of "${fields.name}" is not known. Give it with --vendor.`);
  if (fields.unified ?? specs?.unified) return { ...fields, vendor, unified: true };
  const memory_bytes = fields.memory_bytes ?? (specs?.memory_gb && specs.memory_gb * 2 ** 30);
  if (memory_bytes) return { ...fields, vendor, memory_bytes };
  throw new PitwallError(
    'usage',
    `The memory of "${fields.name}" is not known. Give it with --gpu-memory, or --unified yes.`,
  );
}

function checkWorkingSets({ gpus, overridden }: Machine): void {
  for (const [index, { name, memory_bytes, working_set_bytes }] of (gpus ?? []).entries()) {
    if (!overridden.includes(`gpus.${index}.working_set_bytes`) || !memory_bytes || !working_set_bytes) continue;
    if (working_set_bytes <= memory_bytes) continue;
    const sizes = `${formatBytes(working_set_bytes)} is more than the ${formatBytes(memory_bytes)} of the ${name}`;
    throw new PitwallError('usage', `A working set of ${sizes}. Lower --working-set, or raise --gpu-memory.`);
  }
}

/** Stores all of the change or, when any of it is refused, none. */
export async function changeMachine(store: Store, detected: Machine, change: MachineChange): Promise<void> {
  const registry = await loadRegistry(store);
  const resolved = {
    ...change,
    gpu: change.gpu && { ...change.gpu, fields: withKey(change.gpu.fields, registry) },
    declare: change.declare && declared(change.declare, registry),
  };
  await changeSettings(store, detected, (before) => {
    const overrides = changedOverrides(detected, before.overrides, resolved);
    checkWorkingSets(configuredBy(detected, overrides, registry));
    return { overrides, ownership: changedOwnership(before.ownership, change) };
  });
}

function changedDeclared(before: Declared | null, change: MachineChange, registry: Registry): Declared | null {
  const paths = (change.unset ?? []).map((path) => path.split('.'));
  if (change.hide?.length || change.gpu?.index || paths.some(([, index]) => Number(index) > 0)) {
    throw new PitwallError(
      'usage',
      'Until this machine has connected, only its first GPU can be described. Enrol it, and then choose by number.',
    );
  }
  const next: Declared = structuredClone(before) ?? { fields: {}, gpu: {} };
  for (const [head, , field] of paths) {
    if (head !== 'gpus') delete next.fields[head as keyof Declared['fields']];
    else if (field) delete next.gpu[field as keyof GpuFields];
    else next.gpu = {};
  }
  Object.assign(next.fields, change.fields);
  Object.assign(next.gpu, change.gpu && withKey(change.gpu.fields, registry));
  if (change.declare) next.gpu = declared(change.declare, registry);
  return Object.keys({ ...next.fields, ...next.gpu }).length > 0 ? next : null;
}

/** For a machine that has never connected: stores its cost, and returns what is now declared of its hardware. */
export async function changeUnseenMachine(
  store: Store,
  machine: Pick<Machine, 'id' | 'name'>,
  before: Declared | null,
  change: MachineChange,
): Promise<Declared | null> {
  const next = changedDeclared(before, change, await loadRegistry(store));
  await changeSettings(store, machine, (now) => ({ ...now, ownership: changedOwnership(now.ownership, change) }));
  return next;
}
