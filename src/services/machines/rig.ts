import type { Machine } from '../../core/machine.ts';
import { type Overrides, seatsOf } from '../../core/overrides.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { configuredBy, ownOverrides } from './configured.ts';

export function rigBy(detected: Machine, overrides: Overrides, registry: Registry): Rig {
  const seats = seatsOf(detected, overrides).map(({ detected: gpu }) =>
    gpu && detected.gpus ? detected.gpus.indexOf(gpu) : -1,
  );
  return { machine: configuredBy(detected, overrides, registry), detected, seats };
}

/** Read for each job, so that a change to the machine reaches a running hub. */
export async function rigOf(store: Store, detected: Machine): Promise<Rig> {
  return rigBy(detected, await ownOverrides(store, detected), await loadRegistry(store));
}
