import { createRoute, z } from '@hono/zod-openapi';
import { logSchema, pointDetailSchema } from '../../../core/dashboard/point-detail.ts';
import { readLog, readPoint } from '../../../services/dashboard/point.ts';
import { type App, failure, json, type Services } from '../shared.ts';
import { publishedFitRoutes } from './published-fit.ts';
import { trendRoutes } from './trend.ts';

const query = z.object({ id: z.string('is needed').max(200, 'must be at most 200 characters') });

export function pointDetailRoutes(app: App, services: Services): void {
  const { store } = services;
  publishedFitRoutes(app, services);
  trendRoutes(app, services);

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/point',
      summary: "A point's set-up, metrics, flags and logs",
      request: { query },
      responses: { 200: json(pointDetailSchema, 'What /api/dashboard/curves leaves out'), ...failure },
    }),
    async (c) => c.json(await readPoint(store, c.req.valid('query').id), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/log',
      summary: 'A server log that a point names',
      request: { query },
      responses: { 200: json(logSchema, 'With secrets masked, as on import'), ...failure },
    }),
    async (c) => c.json(await readLog(store, c.req.valid('query').id), 200),
  );
}
