// For admins: an overlay takes a core of the hub's, and a run takes its GitHub token.
import { Readable } from 'node:stream';
import { createRoute, z } from '@hono/zod-openapi';
import { DROP_TYPE } from '../../core/data/drop.ts';
import { runAddress } from '../../ingest/sources/addresses.ts';
import { Scratch } from '../../ingest/sources/scratch.ts';
import { readDrop } from '../../services/upload/drop.ts';
import { Importer } from '../imports/importer.ts';
import { type App, failure, json, type Services } from './shared.ts';

const run = z
  .string()
  .trim()
  .max(1000)
  .refine((text) => runAddress(text) !== null, "must be a GitHub Actions run's address or id");

const responses = { 200: json(z.looseObject({}), 'Its curves and evals. Nothing is stored'), ...failure };

export function overlayRoutes(app: App, { fleet }: Services): void {
  // Its own, so that an overlay does not wait for a long import.
  const reader = new Importer(fleet);

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/overlay/run',
      summary: "Read a GitHub run's results, without storing them",
      request: { body: { ...json(z.strictObject({ run }), 'The run'), required: true } },
      responses,
    }),
    async (c) => {
      const overlay = await reader.runSoon({ task: 'overlay', of: c.req.valid('json').run }, c.req.raw.signal);
      return c.json({ ...overlay }, 200) as never;
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/overlay/files',
      summary: 'Read the results in dropped files, without storing them',
      request: { body: { content: { [DROP_TYPE]: { schema: { type: 'string', format: 'binary' } } } } },
      responses,
    }),
    async (c) => {
      const { body, signal } = c.req.raw;
      const scratch = new Scratch();
      try {
        const drop = await readDrop(await scratch.spool(Readable.from(body ?? []), signal));
        return c.json({ ...(await reader.runSoon({ task: 'overlay', of: drop }, signal)) }, 200) as never;
      } finally {
        scratch.remove();
      }
    },
  );
}
