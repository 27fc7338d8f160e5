// Which machine is to run which lanes of a spec, and whether it will.
import { type ErrorCode, messageOf, PitwallError } from '../../core/errors.ts';
import { ADMIT, type Admission } from '../../core/fleet/job.ts';
import { whyOutdated } from '../../core/fleet/outdated.ts';
import { parseSpec, type Spec } from '../../core/spec.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import { withDeadline } from '../../engines/deadline.ts';
import { findMember, type Member, releaseOf, rigOfMember } from '../../services/machines/members.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from '../fleet/fleet.ts';

/** Longer than an agent takes to give up on an engine that does not answer. */
const ADMIT_MS = 20_000;

/** A machine that a spec names. */
export interface Entry {
  member: Member;
  /** Null for one that has never connected. */
  rig: Rig | null;
  lanes: number[];
  /** One for each lane. Never rejects. */
  admissions: Promise<(Admission & { code: ErrorCode })[]>;
}

export function memberFor(members: readonly Member[], name: string | undefined): Member {
  const own = members.find(({ isOwn }) => isOwn);
  if (name === undefined && own) return own;
  if (name === undefined) throw new PitwallError('usage', 'This hub runs no jobs itself. Give every lane a machine.');
  try {
    return findMember(members, name);
  } catch (error) {
    // It is the spec that is wrong, and not the address that it was sent to.
    throw new PitwallError('usage', messageOf(error));
  }
}

const droppedOut = ({ name }: Member, error: unknown): string =>
  `${name} dropped out before the run. ${messageOf(error)} Check that machine and its network, and run this again.`;

async function ask(
  fleet: Fleet,
  member: Member,
  spec: Spec,
  lanes: number[],
  signal: AbortSignal,
): Entry['admissions'] {
  const silent = (): PitwallError => new PitwallError('timeout', `${member.name} did not answer. Restart its agent.`);
  const wasLinked = fleet.linkTo(member.id) !== null;
  try {
    const outdated = wasLinked && whyOutdated({ name: member.name, ...releaseOf(member) }, spec.kind);
    if (outdated) throw new PitwallError('usage', outdated);
    const said = await withDeadline(signal, ADMIT_MS, silent, (stop) =>
      fleet.call(member, ADMIT, { spec, lanes }, { signal: stop }),
    );
    const unanswered = { refusal: `${member.name} did not take this lane. Update its agent.`, engine_host: null };
    return lanes.map((lane) => ({ ...(said.find((one) => one.lane === lane) ?? unanswered), lane, code: 'usage' }));
  } catch (error) {
    const code = error instanceof PitwallError ? error.code : 'engine';
    // What a link says as it drops names no machine.
    const refusal = wasLinked && code === 'unreachable' ? droppedOut(member, error) : messageOf(error);
    return lanes.map((lane) => ({ lane, refusal, engine_host: null, code }));
  }
}

/** Settles as soon as any lane is admitted, so that a slow machine holds up no other. */
async function needOne(entries: readonly Entry[]): Promise<void> {
  const admitting = entries.map(async ({ admissions }) => {
    if ((await admissions).every(({ refusal }) => refusal !== null)) throw new Error('Refused');
  });
  await Promise.any(admitting).catch(async () => {
    const all = (await Promise.all(entries.map(({ admissions }) => admissions))).flat();
    const code = all.some((one) => one.code === 'usage') ? 'usage' : 'busy';
    const reasons = [...new Set(all.map(({ refusal }) => refusal as string))];
    const more = reasons.length > 4 ? ` And ${reasons.length - 4} more.` : '';
    throw new PitwallError(code, `No lane can run. ${reasons.slice(0, 4).join(' ')}${more}`);
  });
}

/** The spec comes back with each lane's machine as its member is called. */
export async function enter(
  store: Store,
  fleet: Fleet,
  given: Spec,
  signal: AbortSignal,
): Promise<{ spec: Spec; entries: Entry[] }> {
  const members = await fleet.members();
  const named = given.lanes.map(({ machine }) => memberFor(members, machine));
  const spec = parseSpec({ ...given, lanes: given.lanes.map((lane, at) => ({ ...lane, machine: named[at]?.name })) });
  const entries = await Promise.all(
    [...new Set(named)].map(async (member): Promise<Entry> => {
      const lanes = [...named.keys()].filter((lane) => named[lane] === member);
      const admissions = ask(fleet, member, spec, lanes, signal);
      const rig = await rigOfMember(store, member);
      return { member, lanes, admissions, rig: rig && { ...rig, machine: { ...rig.machine, name: member.name } } };
    }),
  );
  await needOne(entries);
  return { spec, entries };
}
