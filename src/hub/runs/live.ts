// What agents tell the hub of a run as it goes. None of it is needed for a result.
import { answer, type Handler, hear } from '../../agent/link/caller.ts';
import { PitwallError } from '../../core/errors.ts';
import { ARRIVE, LIVE, LIVE_TELEMETRY } from '../../core/fleet/job.ts';
import type { RunTelemetry } from '../../core/telemetry/timeline.ts';
import { throttled } from '../../core/throttle.ts';
import { replaceTelemetry } from '../../store/telemetry.ts';
import type { Sender } from '../fleet/fleet.ts';
import type { Books } from './books.ts';
import type { Heat } from './heat.ts';
import { trustedTelemetry } from './inspect.ts';

const FLUSH_MS = 2000;

/** The most samples, and spans, that one machine may have waiting to be stored. */
const MOST_WAITING = 64;

export function liveHandlers(books: Books, heatOf: (runId: string) => Heat | null): Handler<Sender>[] {
  const waiting = new Map<string, RunTelemetry & { heat: Heat }>();
  const flush = throttled(FLUSH_MS, () => {
    const write = (): Promise<void> =>
      books.store.transaction().execute(async (transaction) => {
        const all = [...waiting.values()];
        waiting.clear();
        for (const heat of new Set(all.map((one) => one.heat))) {
          const own = all.filter((one) => one.heat === heat);
          const [spans, samples] = [own.flatMap((one) => one.spans), own.flatMap((one) => one.samples)];
          await replaceTelemetry(transaction, heat.run.id, { spans, samples });
        }
      });
    // It comes again with each result.
    if (waiting.size > 0) books.inTurn(write).catch(() => {});
  });

  const owns = (heat: Heat | null, memberId: string, lane: number): boolean =>
    heat?.runners.get(memberId)?.part.lanes.some((one) => one.lane === lane) === true;

  return [
    answer(ARRIVE, async (arrival, _, { id }: Sender) => {
      const heat = heatOf(arrival.run_id);
      if (!heat?.barrier || ![arrival.lane, ...arrival.behind].every((lane) => owns(heat, id, lane))) {
        throw new PitwallError('not_found', 'This hub is holding no start for that lane.');
      }
      return { late_ms: await heat.barrier.arrive(arrival), now: Date.now() };
    }),
    hear(LIVE, ({ run_id, event }, { id }: Sender) => {
      const heat = heatOf(run_id);
      if (!owns(heat, id, event.lane)) return;
      const hasEnded = event.type === 'phase' && ['done', 'failed', 'cancelled'].includes(event.phase);
      if (hasEnded) heat?.barrier?.leave([event.lane]);
      books.tell(run_id, event);
    }),
    hear(LIVE_TELEMETRY, ({ run_id, ...said }, { id }: Sender) => {
      const heat = heatOf(run_id);
      const part = heat?.runners.get(id)?.part;
      if (!heat || !part || heat.isOver) return;
      const { spans, samples } = trustedTelemetry(heat.run, part, said);
      const before = waiting.get(id);
      const kept = before?.heat === heat ? before : { spans: [], samples: [] };
      waiting.set(id, {
        heat,
        spans: [...kept.spans, ...spans].slice(-MOST_WAITING),
        samples: [...kept.samples, ...samples].slice(-MOST_WAITING),
      });
      flush.soon();
    }),
  ];
}
