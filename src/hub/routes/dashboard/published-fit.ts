import { createRoute } from '@hono/zod-openapi';
import { UNKNOWN } from '../../../core/dashboard/names.ts';
import { fitPublished, type Published, publishedFitSchema } from '../../../core/dashboard/published-fit.ts';
import { targetOfMachine } from '../../../core/fit/targets.ts';
import { groupBy } from '../../../core/lists.ts';
import { namesOf, partsOf } from '../../../services/dashboard/catalog.ts';
import { loadRegistry } from '../../../store/registry.ts';
import { fleetAsker } from '../../fit/asker.ts';
import { type App, failure, json, type Services } from '../shared.ts';

/** Not under /api/dashboard/, which is public and cached: this tells of the user's machines as they are now. */
export function publishedFitRoutes(app: App, services: Services): void {
  const { store } = services;
  const asker = fleetAsker(services)({});

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/fit/published',
      summary: "Which of InferenceX's models fit your machines, by the registry's sizes",
      responses: { 200: json(publishedFitSchema, "The hub's own machine first"), ...failure },
    }),
    async (c) => {
      const registry = await loadRegistry(store);
      const parts = (await partsOf(store, registry)).filter(
        ({ own, results, method, model }) => own < results && method.startsWith('inferencex') && model !== UNKNOWN,
      );
      const pairs = groupBy(parts, ({ model, precision }) => JSON.stringify([model, precision]));
      const published = [...pairs.values()].map(([first]) => first as Published);
      const { sites, notes } = await asker.sites();
      const places = sites.map(({ machine, doubt }) => ({ target: targetOfMachine(machine).target, doubt }));
      return c.json({ ...fitPublished(published, places, namesOf(registry)), notes }, 200);
    },
  );
}
