import type { EngineInfo } from '../../core/catalog.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { versionGap } from '../../core/fleet/versions.ts';
import type { Problem } from '../../core/machine.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { overrideProblems } from '../../services/declared.ts';
import { detectedOf, type Member, overridesOf } from '../../services/members.ts';
import { rigBy } from '../../services/rig.ts';
import type { Store } from '../../store/schema.ts';

/** Read once for a whole list. */
interface Whole {
  store: Store;
  registry: Registry;
  members: readonly Member[];
}

/** What only a running hub knows of a member. */
interface Standing {
  online: boolean;
  busy: boolean;
  engines: EngineInfo[] | null;
  fault: Problem | null;
}

const VERSION = pitwallVersion();

function linkProblems({ seen }: Member, { fault }: Standing): Problem[] {
  const gap = seen && fault?.code !== 'version' && versionGap(VERSION, seen.version);
  const note: Problem[] = gap ? [{ code: 'version', severity: 'note', message: gap }] : [];
  return fault ? [fault, ...note] : note;
}

export async function viewOf(member: Member, { store, registry, members }: Whole, now: Standing): Promise<MemberView> {
  const { id, name, seen, settings } = member;
  const detected = detectedOf(member);
  const rig = detected && rigBy(detected, await overridesOf(store, member, detected), registry);
  const sharers = members.filter((other) => other.id !== id && seen && other.seen?.machine.id === seen.machine.id);
  return {
    ...settings,
    label: settings.label ?? seen?.label ?? null,
    id,
    name,
    own: member.isOwn,
    online: now.online,
    busy: now.busy,
    last_seen_at: now.online ? new Date().toISOString() : (seen?.at ?? null),
    version: seen?.version ?? null,
    shares_host_with: sharers.map((other) => other.name),
    machine: rig?.machine ?? null,
    engines: now.engines ?? seen?.engines ?? [],
    problems: [...linkProblems(member, now), ...overrideProblems(member, rig, registry)],
  };
}
