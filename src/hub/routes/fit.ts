import { createRoute } from '@hono/zod-openapi';
import { askableHardware } from '../../core/fit/hardware.ts';
import { fitQuestionSchema } from '../../core/fit/question.ts';
import { fitHardwareSchema, fitReportSchema } from '../../core/fit/report.ts';
import { askFit } from '../../services/fit/fit.ts';
import { loadRegistry } from '../../store/registry.ts';
import { fleetAsker } from '../fit/asker.ts';
import { type App, failure, json, type Services } from './shared.ts';

export function fitRoutes(app: App, services: Services): void {
  const { store } = services;
  const askerOf = fleetAsker(services);

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/fit',
      summary: 'Whether a model fits, and how fast it will run',
      request: { query: fitQuestionSchema },
      responses: {
        200: json(fitReportSchema, "The hub's own machine first. None when the engine is on no machine of the fleet"),
        ...failure,
      },
    }),
    async (c) => {
      const question = c.req.valid('query');
      return c.json(await askFit(store, question, askerOf(question)), 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/fit/hardware',
      summary: 'The GPUs that /api/fit can be asked about',
      responses: { 200: json(fitHardwareSchema, "In the registry's order"), ...failure },
    }),
    async (c) => c.json({ hardware: askableHardware(await loadRegistry(store)) }, 200),
  );
}
