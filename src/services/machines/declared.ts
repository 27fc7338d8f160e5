import { contradictionsIn, contradictionsOf, undetectedGpu } from '../../core/fleet/contradictions.ts';
import type { Problem } from '../../core/machine.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import type { Member } from './members.ts';

/** Where a member's overrides contradict detection or the registry. `rig` is null until it has first connected. */
export function overrideProblems({ name, settings, seen }: Member, rig: Rig | null, registry: Registry): Problem[] {
  const declarations = [seen?.declared, settings.declared].flatMap((one) => one ?? []);
  if (rig) return [...undetectedGpu(rig, declarations), ...contradictionsOf(rig, registry)];
  return settings.declared ? contradictionsIn(name, settings.declared, registry) : [];
}
