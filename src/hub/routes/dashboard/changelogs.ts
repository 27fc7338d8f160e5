import { createRoute, z } from '@hono/zod-openapi';
import { changelogSchema } from '../../../core/dashboard/changelogs.ts';
import { changesOf } from '../../../store/dashboard/changelogs.ts';
import { type App, failure, json, type Services } from '../shared.ts';

const day = z.iso.date('must be a day, such as 2026-06-14').optional();

const query = z.object({
  from: day.describe('The first day'),
  to: day.describe('The last day'),
  run: z.string().optional(),
});

export function changelogRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/changelogs',
      summary: 'What imported changelogs say of some days, or of a run',
      request: { query },
      responses: { 200: json(changelogSchema, 'Without the entries that changed only evals'), ...failure },
    }),
    async (c) => c.json({ changes: await changesOf(store, c.req.valid('query')) }, 200),
  );
}
