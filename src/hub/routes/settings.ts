import { createRoute } from '@hono/zod-openapi';
import { preferencesSchema } from '../../core/preferences.ts';
import { readSetting, writeSetting } from '../../store/settings.ts';
import { type App, failure, json, type Services } from './shared.ts';

const path = '/api/settings';
const KEY = 'preferences';

export function settingsRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path,
      summary: "What the page's race form starts with, and the saved prompts",
      responses: { 200: json(preferencesSchema, 'With defaults for what was never set'), ...failure },
    }),
    async (c) => c.json(preferencesSchema.parse((await readSetting(store, KEY)) ?? {}), 200),
  );

  app.openapi(
    createRoute({
      method: 'put',
      path,
      summary: 'Replace the settings',
      request: { body: { ...json(preferencesSchema, 'A field that is left out gets its default'), required: true } },
      responses: { 200: json(preferencesSchema, 'As stored'), ...failure },
    }),
    async (c) => {
      const preferences = c.req.valid('json');
      await writeSetting(store, KEY, preferences);
      return c.json(preferences, 200);
    },
  );
}
