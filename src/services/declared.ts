import { contradictionsIn, contradictionsOf } from '../core/fleet/contradictions.ts';
import type { Problem } from '../core/machine.ts';
import type { Registry } from '../core/registry/registry.ts';
import type { Rig } from '../core/telemetry/rig.ts';
import type { Member } from './members.ts';

/** Where a member's overrides contradict detection or the registry. `rig` is null until it has first connected. */
export function overrideProblems({ name, settings }: Member, rig: Rig | null, registry: Registry): Problem[] {
  if (rig) return contradictionsOf(rig, registry);
  return settings.declared ? contradictionsIn(name, settings.declared, registry) : [];
}
