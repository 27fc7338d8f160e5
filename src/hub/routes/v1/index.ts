// InferenceX's read routes. docs/api.md says where they differ from its own.
import type { App, Services } from '../shared.ts';
import { benchmarkRoutes } from './benchmarks.ts';
import { listRoutes } from './lists.ts';
import { workflowRoutes } from './runs.ts';

export function v1Routes(app: App, services: Services): void {
  for (const register of [benchmarkRoutes, listRoutes, workflowRoutes]) register(app, services);
  // A client of InferenceX's later routes must hear that one is missing, and not that it needs a token.
  app.get('/api/v1/*', (c) => c.json({ error: 'Not found', hint: "/api/openapi.json lists the hub's routes." }, 404));
}
