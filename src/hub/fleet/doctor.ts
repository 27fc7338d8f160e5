// What `pitwall doctor` would say on any machine of the fleet.
import type { Diagnosis } from '../../core/doctor.ts';
import { messageOf } from '../../core/errors.ts';
import { nameAsWord } from '../../core/fleet/contradictions.ts';
import type { Problem } from '../../core/machine.ts';
import { oneLine } from '../../core/text.ts';
import { EXAMINE } from '../../services/doctor/ask.ts';
import { judge } from '../../services/doctor/diagnose.ts';
import type { Examination } from '../../services/doctor/examine.ts';
import { type Member, overridesOf } from '../../services/machines/members.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from './fleet.ts';

/** Longer than an agent gives its vendors' tools, its engines and a trial start of the built-in one. */
const PATIENCE_MS = 30_000;

/** Without a name, that command changes the machine that it is typed on. */
const aimedAt = (name: string, problem: Problem): Problem => ({
  ...problem,
  message: problem.message.replace(/`pitwall machines set(?= --)/g, (set) => `${set} ${nameAsWord(name)}`),
});

async function examinationOf(fleet: Fleet, member: Member, isHostBusy: boolean): Promise<Examination | Problem> {
  const signal = member.isOwn ? undefined : AbortSignal.timeout(PATIENCE_MS);
  try {
    return await fleet.call(member, EXAMINE, { is_host_busy: isHostBusy }, { signal });
  } catch (error) {
    const why = signal?.aborted ? 'It does not answer. Run `pitwall doctor` on it.' : oneLine(messageOf(error), 300);
    const code = fleet.linkTo(member.id) ? 'no_answer' : 'offline';
    return { code, severity: 'error', message: `It could not be checked, and is shown as it last was. ${why}` };
  }
}

/** One that cannot be asked is given as it last described itself. One that has never connected is left out. */
export async function diagnoseFleet(store: Store, fleet: Fleet, only?: string): Promise<Diagnosis[]> {
  const members = await fleet.members();
  const registry = await loadRegistry(store);

  async function diagnose(member: Member): Promise<Diagnosis[]> {
    const { id, name, seen, isOwn } = member;
    if (!seen) return [];
    const found = await examinationOf(fleet, member, fleet.isHostBusy(member, members));
    const examination =
      'code' in found ? { machine: seen.machine, engines: seen.engines, observed: [], problems: [found] } : found;
    const machine = isOwn ? examination.machine : { ...examination.machine, id, name };
    const diagnosis = judge({ ...examination, machine }, await overridesOf(store, member, machine), registry);
    return [isOwn ? diagnosis : { ...diagnosis, problems: diagnosis.problems.map((one) => aimedAt(name, one)) }];
  }
  return (await Promise.all(members.filter(({ id }) => id === (only ?? id)).map(diagnose))).flat();
}
