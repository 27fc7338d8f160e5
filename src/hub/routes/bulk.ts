import { Readable } from 'node:stream';
import { createRoute, z } from '@hono/zod-openapi';
import { runExportSchema } from '../../core/api.ts';
import { LIMITS } from '../../core/defaults.ts';
import { deleteRuns, runsNamed } from '../../services/runs/chosen-runs.ts';
import { exportRuns, nothingExported, runCsv } from '../../services/runs/export-run.ts';
import { failAbandonedRuns } from '../../store/heartbeat.ts';
import { type App, failure, json, type Services } from './shared.ts';

const error = `must name from 1 to ${LIMITS.chosenRuns} runs`;
const ids = z.array(z.string(), error).min(1, error).max(LIMITS.chosenRuns, error);

export function bulkRoutes(app: App, { store, dispatcher }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/export',
      summary: 'Download several runs as one file',
      request: {
        query: z.object({
          runs: z
            .string(error)
            .transform((text) => text.split(',').filter(Boolean))
            .pipe(ids)
            .describe('Ids, parted by commas'),
          format: z.enum(['json', 'csv'], 'must be json or csv').default('json'),
        }),
      },
      responses: {
        200: {
          description:
            'JSON is what `pitwall export` writes; CSV has a row for each result, or each repeat or image when all are compute or all image runs',
          content: { 'application/json': { schema: z.array(runExportSchema) }, 'text/csv': { schema: z.string() } },
        },
        ...failure,
      },
    }),
    async (c) => {
      const { runs: named, format } = c.req.valid('query');
      await failAbandonedRuns(store);
      const runs = await runsNamed(store, named);
      c.header('Content-Disposition', `attachment; filename="pitwall-runs.${format}"`);
      c.header('Content-Type', `${format === 'csv' ? 'text/csv' : 'application/json'}; charset=utf-8`);
      const pieces = format === 'csv' ? runCsv(store, ...runs) : exportRuns(store, { runs }, nothingExported());
      return c.newResponse(Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream) as never;
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/runs/delete',
      summary: 'Delete several runs that have ended, or none of them',
      request: { body: { ...json(z.strictObject({ ids }), 'The runs'), required: true } },
      responses: { 200: json(z.object({ deleted: z.array(z.string()) }), 'Their whole ids'), ...failure },
    }),
    async (c) => {
      await failAbandonedRuns(store);
      const { deleted } = await deleteRuns(store, c.req.valid('json').ids);
      for (const id of deleted) dispatcher.forget(id);
      return c.json({ deleted }, 200);
    },
  );
}
