import { createRoute } from '@hono/zod-openapi';
import { autoNReplySchema, autoNSchema, PACE, type PaceQuestion } from '../../core/compute/auto-n.ts';
import type { Pace } from '../../core/compute/ladder.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { autoN } from '../../services/lanes/auto-n.ts';
import type { Member } from '../../services/machines/members.ts';
import { memberFor } from '../runs/entries.ts';
import { type App, failure, json, type Services } from './shared.ts';

/** A trial takes a second or two, and longer to start hundreds of threads. */
const PATIENCE_MS = 30_000;

export function autoNRoutes(app: App, { store, fleet, dispatcher }: Services): void {
  const trials = new Set<AbortController>();
  fleet.quieteners.push(async () => {
    for (const trial of trials) trial.abort(new PitwallError('busy', 'A run has begun. Ask again once it has ended.'));
  });

  /** All at once, as they will race. One that cannot answer could not race either, and its lane will say why. */
  async function pacesOf(members: readonly Member[], question: PaceQuestion, wanted: AbortSignal): Promise<Pace[]> {
    const trial = new AbortController();
    const timeout = AbortSignal.timeout(PATIENCE_MS);
    const signal = AbortSignal.any([wanted, trial.signal, timeout]);
    const faults: string[] = [];
    const ask = (member: Member): Promise<Pace[]> =>
      fleet.call(member, PACE, question, { signal }).then(
        (pace) => [pace],
        (error: unknown) => {
          const why = timeout.aborted ? 'It did not answer in time.' : messageOf(error);
          faults.push(why.includes(member.name) ? why : `${member.name}: ${why}`);
          return [];
        },
      );
    trials.add(trial);
    const paces = (await Promise.all(members.map(ask))).flat();
    trials.delete(trial);
    trial.signal.throwIfAborted();
    if (paces.length > 0) return paces;
    throw new PitwallError('busy', `No machine could be timed for Auto N. ${faults.slice(0, 4).join(' ')}`);
  }

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/compute/auto-n',
      summary: 'Choose an N that takes the slowest of some machines a few seconds',
      request: { body: { required: true, ...json(autoNSchema, 'The work, and who will race') } },
      responses: { 200: json(autoNReplySchema, 'Each machine counts for a moment. Nothing is stored'), ...failure },
    }),
    async (c) => {
      const { machines, ...question } = c.req.valid('json');
      const all = await fleet.members();
      const members = new Set((machines.length > 0 ? machines : [undefined]).map((name) => memberFor(all, name)));
      if (dispatcher.isBusy) {
        throw new PitwallError(
          'busy',
          'A job is running, which a trial for Auto N would slow. Wait for it, or cancel it.',
        );
      }
      return c.json({ n: await autoN(store, question, await pacesOf([...members], question, c.req.raw.signal)) }, 200);
    },
  );
}
