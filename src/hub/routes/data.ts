// The Data page. Its three readings are public, like all under /api/dashboard/.
import { createRoute, z } from '@hono/zod-openapi';
import { readEntries } from '../../services/data/entries.ts';
import { readInbox } from '../../services/data/inbox.ts';
import { readVolume } from '../../services/data/volume.ts';
import type { Store } from '../../store/schema.ts';
import { overlayRoutes } from './overlay.ts';
import { registryEditRoutes } from './registry-edits.ts';
import { type App, failure, json, type Services } from './shared.ts';

const READINGS: [route: string, summary: string, read: (store: Store) => Promise<object>][] = [
  ['volume', 'How many results there are, by date, hardware and model', readVolume],
  ['inbox', 'The names that the registry lacks, each with the entry that is inferred for it', readInbox],
  ['entries', 'Every registry entry, with what ships of it and how many results it names', readEntries],
];

export function dataRoutes(app: App, services: Services): void {
  for (const [route, summary, read] of READINGS) {
    app.openapi(
      createRoute({
        method: 'get',
        path: `/api/dashboard/${route}`,
        summary,
        responses: { 200: json(z.looseObject({}), "What the Data page's tab shows"), ...failure },
      }),
      async (c) => c.json({ ...(await read(services.store)) }, 200),
    );
  }
  registryEditRoutes(app, services);
  overlayRoutes(app, services);
}
