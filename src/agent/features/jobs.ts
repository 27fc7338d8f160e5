import { setTimeout as sleep } from 'node:timers/promises';
import { PitwallError } from '../../core/errors.ts';
import { ADMIT, type Assignment, CANCEL, START, type Standing, WATCHED } from '../../core/fleet/job.ts';
import { needAll } from '../admission.ts';
import { Courier } from '../jobs/courier.ts';
import { Shift } from '../jobs/shift.ts';
import { answer, hear } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

/** How long an agent that is stopping tries to deliver. What is left goes when it next starts. */
const LAST_DELIVERY_MS = 3000;

/** Runs this machine's part of a run. A job outlives the link that ordered it. */
export function running(context: AgentContext): Feature {
  const { agent, folder } = context;
  let courier: Courier | null = null;
  let current: { shift: Shift; name: string; ended: Promise<void> } | null = null;
  let last: Shift | null = null;
  let ended: Standing['ended'] = null;
  let isClosed = false;

  function checkFree(name = 'This machine'): void {
    if (isClosed) throw new PitwallError('busy', `The agent on ${name} is stopping. Start it again.`);
    if (current || agent.isRunning()) {
      throw new PitwallError('busy', `${name} is still running another job. Wait for it, or cancel that run.`);
    }
  }

  async function start(assignment: Assignment): Promise<null> {
    const { name } = assignment.machine;
    checkFree(name);
    const shift = new Shift(context, assignment, () => courier);
    const admitted = agent.admissions(assignment.run.spec, assignment.lanes).then(needAll);
    const work = admitted.then(
      () => shift.run(),
      (refusal: Error) => refusal.message,
    );
    // It counts as running from now, so that no report made meanwhile says that it is over.
    current = {
      shift,
      name,
      ended: work.then((fault) => {
        current = null;
        ended = { run_id: shift.runId, fault };
        void courier?.catchUp();
      }),
    };
    last = shift;
    agent.setWatched(assignment.watched);
    await admitted;
    return null;
  }

  function cancel(runId: string): null {
    if (current?.shift.runId === runId) current.shift.stop(null);
    return null;
  }

  return {
    handlers: [
      answer(ADMIT, ({ spec, lanes }) => {
        checkFree(spec.lanes[lanes[0] ?? 0]?.machine);
        return agent.admissions(spec, lanes);
      }),
      answer(START, start),
      answer(CANCEL, ({ run_id }) => cancel(run_id)),
      hear(WATCHED, (watched) => agent.setWatched(watched)),
    ],
    attach(hub): () => void {
      const standing = (): Omit<Standing, 'is_delivered'> => ({ running: current?.shift.runId ?? null, ended });
      const own = new Courier(hub, { folder, standing, cancel });
      courier = own;
      last?.relay.replay();
      void own.catchUp();
      return (): void => {
        own.stop();
        if (courier === own) courier = null;
      };
    },
    async close(): Promise<void> {
      isClosed = true;
      if (!current) return;
      current.shift.stop(`The agent on ${current.name} was stopped during the run. Start it, and run this again.`);
      await current.ended;
      await Promise.race([courier?.catchUp(), sleep(LAST_DELIVERY_MS, null, { ref: false })]);
    },
  };
}
