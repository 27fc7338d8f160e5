import { createRoute } from '@hono/zod-openapi';
import { PitwallError } from '../../core/errors.ts';
import { COMPOSE, composedSchema, STOP_COMPOSING } from '../../core/fleet/compose.ts';
import { laneSchema } from '../../core/spec-fields.ts';
import type { Member } from '../../services/machines/members.ts';
import { memberFor } from '../runs/entries.ts';
import { type App, failure, json, type Services } from './shared.ts';

/** How long a run waits for a model to stop writing. */
const STOP_MS = 10_000;

export function composeRoutes(app: App, { fleet, dispatcher }: Services): void {
  const writers = new Set<Member>();
  fleet.quieteners.push(async () => {
    const signal = AbortSignal.timeout(STOP_MS);
    await Promise.allSettled([...writers].map((writer) => fleet.call(writer, STOP_COMPOSING, null, { signal })));
  });

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/prompts/compose',
      summary: 'Have a model write a prompt for a race',
      request: { body: { required: true, ...json(laneSchema, 'Who writes it') } },
      responses: { 200: json(composedSchema, 'Nothing is measured or stored'), ...failure },
    }),
    async (c) => {
      const lane = c.req.valid('json');
      // A copy, so that each request has an entry of its own.
      const writer = { ...memberFor(await fleet.members(), lane.machine) };
      if (dispatcher.isBusy) throw new PitwallError('busy', 'A job is running, which writing a prompt would slow.');
      writers.add(writer);
      try {
        return c.json(await fleet.call(writer, COMPOSE, lane, { signal: c.req.raw.signal }), 200);
      } finally {
        writers.delete(writer);
      }
    },
  );
}
