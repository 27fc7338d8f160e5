import { withDeclared } from '../../core/fleet/declared.ts';
import type { Machine } from '../../core/machine.ts';
import { type Overrides, seatsOf, withOverrides } from '../../core/overrides.ts';
import { withHardware } from '../../core/registry/hardware.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { settingsOf } from '../../store/machines.ts';
import { memberSettings } from '../../store/members.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';

export function configuredBy(detected: Machine, overrides: Overrides, registry: Registry): Machine {
  const earlier = seatsOf(detected, overrides).map((seat) => seat.detected);
  return withHardware(withOverrides(detected, overrides), registry, earlier);
}

/** Of the machine that the store is on, with what an imported file has declared of it. */
export async function ownOverrides(store: Store, detected: Machine): Promise<Overrides> {
  const { declared } = await memberSettings(store, detected.id);
  return withDeclared(detected, (await settingsOf(store, detected.id)).overrides, declared ? [declared] : []);
}

/** A machine as it was detected, with the user's overrides and the registry's keys and bandwidths. */
export async function configured(store: Store, detected: Machine): Promise<Machine> {
  return configuredBy(detected, await ownOverrides(store, detected), await loadRegistry(store));
}
