import { createRoute, z } from '@hono/zod-openapi';
import { catalogSchema, curvesSchema, daysSchema } from '../../../core/dashboard/curves.ts';
import { namesOf, readCatalog } from '../../../services/dashboard/catalog.ts';
import { readCurves, readDays, type SliceFilter } from '../../../services/dashboard/curves.ts';
import { loadRegistry } from '../../../store/registry.ts';
import { jsonInPieces } from '../json-pieces.ts';
import { type App, failure, json, type Services } from '../shared.ts';

const optional = z.string().optional();
const yesOrNo = z.enum(['true', 'false'], 'must be true or false').optional();

const sliceQuery = z.object({
  kind: z.string().default('sweep'),
  model: optional.describe('As in the catalog, like the workload. Either may be left out only with `own`'),
  workload: optional,
  precision: optional.describe('One or more, parted by commas'),
  own: yesOrNo.describe('Only what Pitwall measured'),
});

function filterOf({ precision, own, ...rest }: z.infer<typeof sliceQuery>): SliceFilter {
  return { ...rest, precisions: precision?.split(','), isOwn: own === 'true' };
}

/** All of a store's published results would be too many for one reply. */
const isBounded = ({ model, workload, own }: z.infer<typeof sliceQuery>): boolean =>
  own === 'true' || (model !== undefined && workload !== undefined);
const UNBOUNDED = 'Name a model and a workload from /api/dashboard/catalog, or ask for own=true';

const curvesQuery = sliceQuery.extend({
  date: z.iso.date('must be a day, such as 2026-06-14').optional().describe('As things stood on that day'),
  run: optional.describe("Only that run's own points"),
  pool: yesOrNo.describe("Every run's points, and not only each series' newest"),
  series: optional.describe("One series' key"),
});

export function curveRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/names',
      summary: "The whole registry, with the user's entries laid over it",
      responses: { 200: json(z.looseObject({}), 'Entries by kind and key, and the price sets'), ...failure },
    }),
    async (c) => c.json({ ...namesOf(await loadRegistry(store)) }, 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/catalog',
      summary: 'The models and workloads that have results',
      responses: { 200: json(catalogSchema, 'What there is to chart'), ...failure },
    }),
    async (c) => c.json(await readCatalog(store), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/curves',
      summary: "A chart's series and points",
      request: { query: curvesQuery.refine(isBounded, UNBOUNDED) },
      responses: { 200: json(curvesSchema, 'Successful results, without costs'), ...failure },
    }),
    async (c) => {
      const { date: until, run: runId, pool, series, ...slice } = c.req.valid('query');
      const curves = await readCurves(store, {
        ...filterOf(slice),
        until,
        runId,
        series: series === undefined ? undefined : [series],
        isPooled: pool === 'true',
      });
      if (c.get('role') !== 'admin') curves.series = curves.series.map(({ ownership: _, ...rest }) => rest);
      return jsonInPieces(c, curves);
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/days',
      summary: "The dates and runs of a chart's results",
      request: { query: sliceQuery.refine(isBounded, UNBOUNDED) },
      responses: { 200: json(daysSchema, 'For `date` and `run`'), ...failure },
    }),
    async (c) => c.json(await readDays(store, filterOf(c.req.valid('query'))), 200),
  );
}
