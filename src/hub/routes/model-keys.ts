import { createRoute, z } from '@hono/zod-openapi';
import { LIMITS } from '../../core/defaults.ts';
import { registeredAs } from '../../core/fleet/match.ts';
import { loadRegistry } from '../../store/registry.ts';
import { type App, failure, json, type Services } from './shared.ts';

const question = z.strictObject({ names: z.array(z.string().max(4096)).max(LIMITS.modelNames) });
const reply = z.object({ keys: z.array(z.string().nullable()).describe('In the order of the names') });

export function modelKeyRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/model-keys',
      summary: "The registry's key for each of some engines' names for models",
      request: { body: { required: true, content: { 'application/json': { schema: question } } } },
      responses: { 200: json(reply, 'Null for a name that the registry lacks'), ...failure },
    }),
    async (c) => {
      const registry = await loadRegistry(store);
      return c.json({ keys: c.req.valid('json').names.map((name) => registeredAs(name, registry)) }, 200);
    },
  );
}
