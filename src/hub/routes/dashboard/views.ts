// What the pages of evals, reliability, GPUs and power read.
import { createRoute, z } from '@hono/zod-openapi';
import { evalSetsSchema, evalsSchema } from '../../../core/dashboard/evals/schema.ts';
import { powerSchema, recordingsSchema } from '../../../core/dashboard/power/schema.ts';
import { reliabilitySchema } from '../../../core/dashboard/reliability/schema.ts';
import { readEvalSets, readEvals } from '../../../services/dashboard/evals.ts';
import { readOwnGpus } from '../../../services/dashboard/gpus.ts';
import { readPower, readRecordings } from '../../../services/dashboard/power/power.ts';
import { readReliability } from '../../../services/dashboard/reliability.ts';
import { type App, failure, json, type Services } from '../shared.ts';

const ofSet = z.string('is needed: take it from /api/dashboard/eval-sets');
const moment = z.coerce.number({ error: 'must be seconds since the first sample' }).optional();

const ownGpusSchema = z.object({
  measured: z.array(z.string()).describe('Those that Pitwall has results of'),
  added: z.array(z.string()).describe('Those that the user added to the registry'),
});

export function viewRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/eval-sets',
      summary: 'The models and tasks that have evals',
      responses: { 200: json(evalSetsSchema, 'What there is to chart'), ...failure },
    }),
    async (c) => c.json(await readEvalSets(store), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/evals',
      summary: "A model's evals on a task",
      request: { query: z.object({ model: ofSet, task: ofSet }) },
      responses: { 200: json(evalsSchema, 'Of every date, failed ones too'), ...failure },
    }),
    async (c) => c.json(await readEvals(store, c.req.valid('query')), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/reliability',
      summary: 'Successful and total jobs for each day',
      responses: { 200: json(reliabilitySchema, 'Each job is counted once'), ...failure },
    }),
    async (c) => c.json(await readReliability(store), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/own-gpus',
      summary: "Which of the registry's GPUs are the user's",
      responses: { 200: json(ownGpusSchema, 'Their keys'), ...failure },
    }),
    async (c) => c.json(await readOwnGpus(store), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/recordings',
      summary: 'The runs and files that have telemetry',
      responses: { 200: json(recordingsSchema, 'One for each machine of a run, and each file'), ...failure },
    }),
    async (c) => c.json(await readRecordings(store), 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/dashboard/power',
      summary: "A recording's lines and figures, for each GPU",
      request: {
        query: z.object({
          id: z.string('is needed: take it from /api/dashboard/recordings'),
          from: moment,
          to: moment,
        }),
      },
      responses: { 200: json(powerSchema, 'Between `from` and `to`, by default all of it'), ...failure },
    }),
    async (c) => {
      const { id, ...window } = c.req.valid('query');
      return c.json(await readPower(store, id, window), 200);
    },
  );
}
