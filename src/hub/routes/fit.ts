import { createRoute } from '@hono/zod-openapi';
import type { EngineInfo } from '../../core/catalog.ts';
import { askableHardware } from '../../core/fit/hardware.ts';
import { fitQuestionSchema } from '../../core/fit/question.ts';
import { fitHardwareSchema, fitReportSchema } from '../../core/fit/report.ts';
import type { Machine } from '../../core/machine.ts';
import { findModel } from '../../services/fit/find-model.ts';
import { askFit, type FoundModel } from '../../services/fit/fit.ts';
import { recentAnswers } from '../../services/fit/recent.ts';
import { loadRegistry } from '../../store/registry.ts';
import { type App, failure, json, type Services } from './shared.ts';

/** A slider asks several times a second, and a form once for each model in its list. */
const KEEP_MODEL_MS = 180_000;
const KEEP_ENGINES_MS = 2000;

export function fitRoutes(app: App, { store, dispatcher, agent }: Services): void {
  const models = recentAnswers<FoundModel>(KEEP_MODEL_MS);
  const adverts = recentAnswers<EngineInfo[]>(KEEP_ENGINES_MS);
  const listEngines = (): Promise<EngineInfo[]> => adverts('', async () => agent?.engines() ?? []);

  function find(model: string, engine: string | undefined): Promise<FoundModel> {
    // Several requests may wait for one reading, so none of them may cancel it. Each of its steps has a deadline.
    const { signal } = new AbortController();
    const search = { engine, listEngines, keys: {}, allowPaths: false, signal };
    return models(JSON.stringify([engine, model]), () => findModel(model, search));
  }

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/fit',
      summary: 'Whether a model fits, and how fast it will run',
      request: { query: fitQuestionSchema },
      responses: { 200: json(fitReportSchema, 'No machines when the model is served from another one'), ...failure },
    }),
    async (c) => {
      const question = c.req.valid('query');
      const report = await askFit(store, question, {
        findModel: (model: string): Promise<FoundModel> => find(model, question.engine),
        detect: async (): Promise<Machine | null> => agent?.machine ?? null,
        judgesElsewhere: false,
        mayProbe: (): boolean => !dispatcher.isBusy,
      });
      return c.json(report, 200);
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
