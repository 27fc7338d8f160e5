// The hub's side of engine control: it relays an action as a task, and keeps actions and runs on one host apart.
import { randomUUID } from 'node:crypto';
import { answer } from '../../agent/link/caller.ts';
import { PitwallError } from '../../core/errors.ts';
import {
  CANCEL_CONTROL,
  CHECK_CONTROL,
  CONTROL,
  type ControlOrder,
  type ControlReport,
  IS_HOST_TIMED,
  SETTLE_CONTROL,
} from '../../core/fleet/control.ts';
import type { Task } from '../../core/fleet/task.ts';
import type { Member } from '../../services/machines/members.ts';
import type { Tasks } from '../tasks.ts';
import type { Fleet } from './fleet.ts';
import { hostOf } from './hosts.ts';

/** How long a run waits for an engine of another agent on its host. */
const SETTLE_MS = 30_000;
const CHECK_MS = 10_000;

async function neighboursOf(fleet: Fleet, member: Member): Promise<Member[]> {
  return (await fleet.members()).filter((other) => other.id !== member.id && hostOf(other) === hostOf(member));
}

/** The member itself, or one on its host. */
async function timedBeside(fleet: Fleet, member: Member): Promise<Member | undefined> {
  return [member, ...(await neighboursOf(fleet, member))].find(({ id }) => fleet.busy.has(id));
}

export function keepControlFromRuns(fleet: Fleet): void {
  fleet.handlers.push(
    answer(IS_HOST_TIMED, async (_, __, { id }) => {
      return fleet.busy.size > 0 && (await timedBeside(fleet, await fleet.find(id))) !== undefined;
    }),
  );
  fleet.quieteners.push(async (member) => {
    const controlling = (await neighboursOf(fleet, member)).filter(
      ({ isOwn, seen }) => isOwn || seen?.engines.some(({ control }) => control),
    );
    await Promise.allSettled(
      controlling.map((other) => fleet.call(other, SETTLE_CONTROL, null, { signal: AbortSignal.timeout(SETTLE_MS) })),
    );
  });
}

/** Throws what refuses the action outright. */
export async function startControl(
  fleet: Fleet,
  tasks: Tasks,
  member: Member,
  wish: Omit<ControlOrder, 'id'>,
): Promise<Task> {
  const timed = await timedBeside(fleet, member);
  if (timed) {
    const who = timed.id === member.id ? member.name : `${timed.name}, on the same host as ${member.name},`;
    throw new PitwallError('busy', `${who} is being timed. Try again when the run has ended, or cancel the run.`);
  }
  const { engine, action } = wish;
  await fleet.call(member, CHECK_CONTROL, { engine }, { signal: AbortSignal.timeout(CHECK_MS) }).catch((error) => {
    if (error instanceof PitwallError) throw error;
    throw new PitwallError('timeout', `${member.name} did not answer. Check that its agent is running.`);
  });

  return tasks.start({ machine: member.name, kind: action, subject: engine }, async (report, signal) => {
    const id = randomUUID();
    const onProgress = (outcome: ControlReport): void =>
      report({ outcome, detail: outcome.summary ?? outcome.steps.at(-1)?.name ?? null });
    // The call itself goes on, so that the task ends only when the agent has tidied up.
    signal.addEventListener('abort', () => void fleet.call(member, CANCEL_CONTROL, { id }).catch(() => {}));
    const outcome = await fleet.call(member, CONTROL, { ...wish, id }, { onProgress }).catch((error: unknown) => {
      if (!(error instanceof PitwallError && error.code === 'unreachable')) throw error;
      const next = 'If its agent is still running it goes on, and the engine shows its state when the link is back.';
      throw new PitwallError('unreachable', `The link to ${member.name} was lost. ${next}`);
    });
    // Or a list that asks no machine would go on saying that a stopped engine runs on the CPU.
    await fleet.views({ only: [member.id] }).catch(() => {});
    onProgress(outcome.report);
    if (outcome.error !== null) throw new PitwallError('engine', outcome.error);
  });
}
