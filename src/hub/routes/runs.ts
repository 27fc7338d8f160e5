import { Readable } from 'node:stream';
import { createRoute, z } from '@hono/zod-openapi';
import {
  anyRunWithResultsSchema,
  importedRunDetailSchema,
  importedRunsPageSchema,
  resultsPageSchema,
  runDetailSchema,
  runExportSchema,
  runsPageSchema,
} from '../../core/api.ts';
import { exportRun, runCsv } from '../../services/runs/export-run.ts';
import { importedRunsPage, summaryOfRun } from '../../services/runs/imported-runs.ts';
import { runDetail, runsPage, runToCompare } from '../../services/runs/read-runs.ts';
import { failAbandonedRuns } from '../../store/heartbeat.ts';
import { listResults } from '../../store/results.ts';
import { deleteRun, findAnyRun } from '../../store/runs.ts';
import { jsonInPieces } from './json-pieces.ts';
import { type App, failure, json, type Services } from './shared.ts';

const params = z.object({ id: z.string() });
const optional = z.string().optional();
const error = 'must be a whole number from 1 to 1,000';
const limit = z.coerce.number({ error }).int({ error }).min(1, { error }).max(1000, { error });

const mostResults = z.coerce
  .number()
  .int()
  .min(1)
  .optional()
  .describe('End the page early, with the measured run that brings it to this many results');

/** Entries in each list of an imported run's reply. */
const MOST_LISTED = 1000;

export function runRoutes(app: App, { store, dispatcher }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/results',
      summary: 'Results, by date and then id',
      request: {
        query: z.object({
          model: optional,
          hardware: optional,
          machine: optional.describe('A name or an id. Its results under earlier names come too'),
          framework: optional,
          precision: optional,
          seq: optional.describe('Lengths, such as 1k1k'),
          kind: optional.describe('Such as sweep, race or eval'),
          run: optional,
          prices: optional.describe('The price set for costs'),
          tier: optional.describe('hyperscaler, neocloud or rental'),
          limit: limit.default(100),
          cursor: optional,
        }),
      },
      responses: { 200: json(resultsPageSchema, 'Pass `next` as `cursor` for more'), ...failure },
    }),
    async (c) => {
      const { run, seq, limit, cursor, ...filter } = c.req.valid('query');
      const runId = run && (await findAnyRun(store, run)).id;
      const { items, next } = await listResults(store, { ...filter, sequence: seq, runId }, limit, cursor);
      return c.json({ results: items, next }, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/runs',
      summary: 'Runs with their results, newest first',
      description:
        'Races, sweeps, plans, and compute and image runs. With kind=imported, the runs that something else measured, with counts.',
      request: {
        query: z.object({ kind: optional, limit: limit.default(50), cursor: optional, most_results: mostResults }),
      },
      responses: {
        200: json(z.union([runsPageSchema, importedRunsPageSchema]), 'Pass `next` as `cursor` for more'),
        ...failure,
      },
    }),
    async (c) => {
      const { most_results, ...filter } = c.req.valid('query');
      if (filter.kind === 'imported') return c.json(await importedRunsPage(store, filter), 200);
      return jsonInPieces(c, await runsPage(store, filter, most_results));
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/runs/{id}',
      summary: 'One run',
      request: { params },
      responses: {
        200: json(
          z.union([runDetailSchema, importedRunDetailSchema]),
          "With its results. An imported run's lists stop at 1,000 entries",
        ),
        ...failure,
      },
    }),
    async (c) => {
      const run = await findAnyRun(store, c.req.valid('param').id);
      if (run.spec) return c.json(await runDetail(store, run.id), 200);
      const { counts, sources, series, attachments } = await summaryOfRun(store, run);
      const { items: results, next } = await listResults(store, { runId: run.id }, MOST_LISTED);
      const some = <T>(list: T[]): T[] => list.slice(0, MOST_LISTED);
      return c.json(
        { run, counts, sources: some(sources), series: some(series), attachments: some(attachments), results, next },
        200,
      );
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/runs/{id}/results',
      summary: 'A run with all its results, as a comparison takes it',
      request: { params },
      responses: { 200: json(anyRunWithResultsSchema, 'An imported run may have up to 10,000'), ...failure },
    }),
    async (c) => {
      await failAbandonedRuns(store);
      return c.json(await runToCompare(store, c.req.valid('param').id), 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/runs/{id}/export',
      summary: 'Download a run',
      request: { params, query: z.object({ format: z.enum(['json', 'csv'], 'must be json or csv').default('json') }) },
      responses: {
        200: {
          description:
            'JSON holds everything that is stored; CSV has a row for each result, or each repeat or image of such a run',
          content: { 'application/json': { schema: runExportSchema }, 'text/csv': { schema: z.string() } },
        },
        ...failure,
      },
    }),
    async (c) => {
      const { format } = c.req.valid('query');
      await failAbandonedRuns(store);
      const run = await findAnyRun(store, c.req.valid('param').id);
      c.header('Content-Disposition', `attachment; filename="pitwall-${run.kind}-${run.id}.${format}"`);
      c.header('Content-Type', `${format === 'csv' ? 'text/csv' : 'application/json'}; charset=utf-8`);
      const pieces = (format === 'csv' ? runCsv : exportRun)(store, run);
      return c.newResponse(Readable.toWeb(Readable.from(pieces, { objectMode: false })) as ReadableStream) as never;
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path: '/api/runs/{id}',
      summary: 'Delete a run that has ended',
      description: 'Catch-ups then leave an imported run out.',
      request: { params },
      responses: { 204: { description: 'Deleted' }, ...failure },
    }),
    async (c) => {
      await failAbandonedRuns(store);
      const run = await findAnyRun(store, c.req.valid('param').id);
      await deleteRun(store, run);
      dispatcher.forget(run.id);
      return c.body(null, 204);
    },
  );
}
