import { createRoute, z } from '@hono/zod-openapi';
import { machinesReplySchema, sessionReplySchema } from '../../core/api.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { type App, failure, json, type Services } from './shared.ts';

export function statusRoutes(app: App, { fleet }: Services): void {
  const version = pitwallVersion();

  app.openapi(
    createRoute({
      method: 'get',
      path: '/health',
      summary: 'Whether the hub is up',
      security: [],
      responses: { 200: json(z.object({ ok: z.boolean() }), 'It is') },
    }),
    (c) => c.json({ ok: true }, 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/session',
      summary: "The caller's role",
      responses: { 200: json(sessionReplySchema, 'Signed in, or reading a public hub'), ...failure },
    }),
    (c) => c.json({ role: c.get('role'), version }, 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/machines',
      summary: 'The machines that run jobs, with their engines and models',
      request: {
        query: z.object({
          probe: z
            .enum(['true', 'false'])
            .default('true')
            .describe('False touches no engine, and lists them as last found'),
        }),
      },
      responses: { 200: json(machinesReplySchema, 'As found just now'), ...failure },
    }),
    async (c) => {
      const views = await fleet.views({ probe: c.req.valid('query').probe === 'true' });
      // Notes are free text, and may say how to log in.
      const machines = c.get('role') === 'admin' ? views : views.map((view) => ({ ...view, notes: null }));
      return c.json({ machines }, 200);
    },
  );
}
