import { createRoute, z } from '@hono/zod-openapi';
import { modelsNamed, readBenchmarks, readHistory } from '../../../services/v1/benchmarks.ts';
import { benchmarkRowSchema } from '../../../services/v1/schema.ts';
import { loadRegistry } from '../../../store/registry.ts';
import { jsonInPieces } from '../json-pieces.ts';
import { type App, json, type Services } from '../shared.ts';
import { BAD_DATE, dateParameter, refusals, refusing, TAGS, UNKNOWN_MODEL, type V1Refusal } from './refusals.ts';

const NO_WORKLOAD: V1Refusal = {
  error: 'model, isl, and osl are required',
  hint: 'Give both lengths in tokens, such as isl=8192&osl=1024, or else benchmarkType=agentic_traces.',
};

const optional = z.string().optional();
const model = z.string().min(1).describe('A display name, such as DeepSeek-R1-0528. A key or an alias also works');
const rows = z.array(benchmarkRowSchema);

const latestQuery = z.object({
  model,
  date: dateParameter.describe('As things stood on that day'),
  exact: optional.describe("true for only that day's rows"),
  runId: optional.describe('As things stood after that run. One that the hub lacks changes nothing'),
  exactRun: optional.describe("true for only that run's rows"),
});

const historyQuery = z.object({
  model,
  isl: optional.describe('Input tokens'),
  osl: optional.describe('Output tokens'),
  benchmarkType: optional.describe('agentic_traces, in place of the lengths'),
});

export function benchmarkRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/v1/benchmarks',
      tags: TAGS,
      summary: "A model's newest row for each configuration, pair of lengths and concurrency",
      request: { query: latestQuery },
      responses: { 200: json(rows, 'By configuration, concurrency and lengths'), ...refusals },
    }),
    async (c) => {
      const { model, date, exact, runId, exactRun } = c.req.valid('query');
      const registry = await loadRegistry(store);
      const models = await modelsNamed(store, registry, model);
      if (models.length === 0) return c.json(UNKNOWN_MODEL, 400);
      const when = { date: date || undefined, isExact: exact === 'true', runId, isExactRun: exactRun === 'true' };
      return jsonInPieces(c, await readBenchmarks(store, registry, { models, ...when }));
    },
    refusing({ model: UNKNOWN_MODEL, date: BAD_DATE }),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/v1/benchmarks/history',
      tags: TAGS,
      summary: "A model's rows of every date for one workload, without means, spreads or images",
      request: { query: historyQuery },
      responses: { 200: json(rows, 'By date, configuration and concurrency'), ...refusals },
    }),
    async (c) => {
      const { model, isl, osl, benchmarkType } = c.req.valid('query');
      const lengths = benchmarkType === 'agentic_traces' ? null : { isl: Number(isl), osl: Number(osl) };
      const isLength = (tokens: number): boolean => Number.isSafeInteger(tokens) && tokens > 0;
      if (lengths && !Object.values(lengths).every(isLength)) return c.json(NO_WORKLOAD, 400);
      const registry = await loadRegistry(store);
      const models = await modelsNamed(store, registry, model);
      if (models.length === 0) return c.json(UNKNOWN_MODEL, 400);
      return jsonInPieces(c, await readHistory(store, registry, models, lengths));
    },
    refusing({ model: NO_WORKLOAD }),
  );
}
