// The page's side of importing. All of it is for admins.
import { createRoute, z } from '@hono/zod-openapi';
import { fetchOrderSchema, type JobsReply, jobSchema } from '../../core/data/imports.ts';
import { PitwallError } from '../../core/errors.ts';
import { inferenceXSite } from '../../ingest/sources/addresses.ts';
import { IMPORTS_PATH } from '../../services/upload/messages.ts';
import { pastImports } from '../../store/imports/history.ts';
import type { Store } from '../../store/schema.ts';
import type { Importer } from '../imports/importer.ts';
import type { ImportJobs } from '../imports/jobs.ts';
import { type App, failure, json } from './shared.ts';

const JOBS = `${IMPORTS_PATH}/jobs`;
const params = z.object({ id: z.string() });
const done = { 204: { description: 'Done' }, ...failure };

/** Null where its variable is mistyped, which an import from it then explains. */
function siteHost(): string | null {
  try {
    return inferenceXSite().host;
  } catch {
    return null;
  }
}

export function importJobRoutes(app: App, store: Store, importer: Importer, jobs: ImportJobs): void {
  app.openapi(
    createRoute({
      method: 'post',
      path: JOBS,
      summary: 'Have the hub fetch an address and import it',
      description: 'Never a path, and only a public address, unless PITWALL_IMPORT_HOSTS names its host.',
      request: { body: { ...json(fetchOrderSchema, 'What to fetch'), required: true } },
      responses: { 202: json(jobSchema, 'It goes on after this request'), ...failure },
    }),
    (c) => c.json(jobs.startFetch(c.req.valid('json')), 202) as never,
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: JOBS,
      summary: "The page's imports that are under way, and the last few that ended",
      responses: { 200: json(z.looseObject({ jobs: z.array(jobSchema) }), 'Newest first'), ...failure },
    }),
    (c) => {
      const has_github_token = Boolean(process.env.GITHUB_TOKEN?.trim());
      return c.json({ jobs: jobs.list(), has_github_token, site: siteHost() } satisfies JobsReply, 200) as never;
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: `${JOBS}/{id}/cancel`,
      summary: 'Stop an import. The files that it has stored whole are kept',
      request: { params },
      responses: done,
    }),
    (c) => {
      jobs.cancel(c.req.valid('param').id);
      return c.body(null, 204);
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: `${JOBS}/{id}`,
      summary: 'Dismiss the report of an import that has ended',
      request: { params },
      responses: done,
    }),
    (c) => {
      jobs.dismiss(c.req.valid('param').id);
      return c.body(null, 204);
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: IMPORTS_PATH,
      summary: 'The imports that added or changed something, with their credit',
      responses: { 200: json(z.object({ imports: z.array(z.looseObject({})) }), 'Newest first'), ...failure },
    }),
    async (c) => c.json({ imports: await pastImports(store) }, 200) as never,
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: `${IMPORTS_PATH}/{id}`,
      summary: 'Undo an import',
      request: { params: z.object({ id: z.string().regex(/^[\da-f]{8}$/, "must be an import's whole id") }) },
      responses: { 200: json(z.looseObject({}), 'What `pitwall imports undo --json` prints'), ...failure },
    }),
    async (c) => {
      if (!importer.isIdle) throw new PitwallError('busy', 'An import is under way. Cancel it, or let it end first.');
      const { id } = c.req.valid('param');
      const undone = await importer.runSoon({ task: 'undo', id }, new AbortController().signal);
      jobs.forgetImport(id);
      return c.json({ undone }, 200) as never;
    },
  );
}
