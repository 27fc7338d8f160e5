import { createRoute, z } from '@hono/zod-openapi';
import { DEFAULT_THRESHOLD } from '../../../core/compare/comparison.ts';
import { type Measure, measureOf } from '../../../core/dashboard/measures.ts';
import { TARGET_LIMITS, THRESHOLD_LIMITS, trendMeasures } from '../../../core/dashboard/trend/measures.ts';
import { trendSchema } from '../../../core/dashboard/trend/trend.ts';
import { PitwallError } from '../../../core/errors.ts';
import { formatCount } from '../../../core/format.ts';
import { toNumber } from '../../../core/numbers.ts';
import { oneLine } from '../../../core/text.ts';
import { readTrend } from '../../../services/dashboard/trend.ts';
import { jsonInPieces } from '../json-pieces.ts';
import { type App, failure, json, type Services } from '../shared.ts';

const within = ({ min, max }: { min: number; max: number }): z.ZodOptional<z.ZodType<number, string>> =>
  z
    .string()
    .transform(toNumber)
    .refine((value) => value >= min && value <= max, `must be a number from ${min} to ${formatCount(max)}`)
    .optional();

const needed = z.string('is needed: take it from /api/dashboard/catalog');

const query = z.object({
  kind: z.enum(['sweep', 'race'], 'must be sweep or race').default('sweep'),
  model: needed,
  workload: needed,
  precision: z.string().optional().describe('One or more, parted by commas'),
  mine: z.string().optional().describe('Keys of your own series to add, likewise'),
  by: z.enum(['date', 'version'], 'must be date or version').default('date'),
  measure: z.string().optional().describe('By default tput_total, or for races median_intvty'),
  target: within(TARGET_LIMITS).describe('Tokens a second for each user. By default, the one that most runs reach'),
  threshold: within(THRESHOLD_LIMITS).describe(
    `The least change that counts, in percent. By default ${DEFAULT_THRESHOLD}`,
  ),
});

function measureFor(kind: string, key: string | undefined): Measure {
  const measures = trendMeasures(kind);
  const measure = key === undefined ? measures[0] : measureOf(key, measures);
  if (measure) return measure;
  const keys = measures.map((one) => one.key).join(', ');
  throw new PitwallError('usage', `A ${kind} has no measure "${oneLine(key ?? '', 40)}". Choose from ${keys}.`);
}

export function trendRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/trend',
      summary: 'A measure over dates or engine versions, with its regressions',
      request: { query },
      responses: { 200: json(trendSchema, 'Of the dated results, without costs'), ...failure },
    }),
    async (c) => {
      const {
        kind,
        model,
        workload,
        precision,
        mine,
        by,
        measure,
        target,
        threshold = DEFAULT_THRESHOLD,
      } = c.req.valid('query');
      const filter = { kind, model, workload, precisions: precision?.split(',') };
      const question = { kind, by, measure: measureFor(kind, measure), target, threshold };
      return jsonInPieces(c, await readTrend(store, filter, question, mine?.split(',')));
    },
  );
}
