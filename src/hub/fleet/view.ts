import type { EngineInfo } from '../../core/catalog.ts';
import { nameAsWord } from '../../core/fleet/contradictions.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import { torchProblems } from '../../core/fleet/torch-words.ts';
import { versionGap } from '../../core/fleet/versions.ts';
import type { Problem } from '../../core/machine.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { overrideProblems } from '../../services/machines/declared.ts';
import { detectedOf, type Member, overridesOf, releaseOf } from '../../services/machines/members.ts';
import { rigBy } from '../../services/machines/rig.ts';
import type { Store } from '../../store/schema.ts';
import { statusOf, type Token } from '../../store/tokens.ts';

/** Read once for a whole list. */
interface Whole {
  store: Store;
  registry: Registry;
  members: readonly Member[];
  tokens: readonly Token[];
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

/** Starting its agent again would not help. */
function revoked({ id, name }: Member, { tokens }: Whole, { online }: Standing): Problem[] {
  const own = tokens.filter(({ member_id, parent_id }) => member_id === id && parent_id !== null);
  if (online || own.length === 0 || own.some((token) => statusOf(token) === 'active')) return [];
  const message = `Its credential was revoked. Enrol it again with \`pitwall machines enrol ${nameAsWord(name)}\`.`;
  return [{ code: 'revoked', severity: 'error', message }];
}

/** An agent's advice cannot name its machine, since only the hub knows what that is called now. */
function withName(engine: EngineInfo, name: string): EngineInfo {
  return { ...engine, problem: engine.problem?.replace('--on MACHINE', () => `--on ${nameAsWord(name)}`) ?? null };
}

export async function viewOf(member: Member, whole: Whole, now: Standing): Promise<MemberView> {
  const { store, registry, members } = whole;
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
    ...releaseOf(member),
    shares_host_with: sharers.map((other) => other.name),
    machine: rig?.machine ?? null,
    engines: (now.engines ?? seen?.engines ?? []).map((engine) => withName(engine, name)),
    problems: [
      ...revoked(member, whole, now),
      ...linkProblems(member, now),
      ...(now.online ? torchProblems(now.engines ?? seen?.engines ?? []) : []),
      ...overrideProblems(member, rig, registry),
    ],
  };
}
