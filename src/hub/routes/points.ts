import { createRoute, z } from '@hono/zod-openapi';
import { type PointProfile, pointProfileSchema } from '../../core/api.ts';
import { PitwallError } from '../../core/errors.ts';
import { specOfLane } from '../../core/run-spec.ts';
import { oneLine } from '../../core/text.ts';
import { keptRequests, withPruned } from '../../services/retention/kept.ts';
import { profileOf } from '../../services/runs/point-profile.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { findRun } from '../../store/runs.ts';
import { type App, failure, json, type Services } from './shared.ts';

const PROFILES_KEPT = 16;

export function pointRoutes(app: App, { store }: Services): void {
  // A large point takes many seconds to read. A resumed plan may measure one anew, so its figures are in the key.
  const recent = new Map<string, PointProfile>();

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/runs/{id}/results/{result}/profile',
      summary: "A point's latency distributions and request timeline",
      request: { params: z.object({ id: z.string(), result: z.string() }) },
      responses: { 200: json(pointProfileSchema, 'Of a bounded size, however many requests there were'), ...failure },
    }),
    async (c) => {
      const { id, result: wanted } = c.req.valid('param');
      const run = await withPruned(store, await findRun(store, id));
      const result = (await resultsOfRuns(store, [run.id])).find((one) => one.id === wanted);
      if (!result) {
        const problem = `Run ${run.id} has no result "${oneLine(wanted, 60)}". /api/runs/${run.id} lists them.`;
        throw new PitwallError('not_found', problem);
      }
      if (run.pruned_at) return c.json({ distributions: {}, timelines: [], pruned_at: run.pruned_at }, 200);
      const key = JSON.stringify([result.id, result.metrics]);
      const { repeat } = specOfLane(run.spec, result.lane);
      const profile =
        recent.get(key) ?? (await profileOf(keptRequests(store, run, [result]), repeat, c.req.raw.signal));
      recent.set(key, profile);
      for (const old of [...recent.keys()].slice(0, -PROFILES_KEPT)) recent.delete(old);
      return c.json(profile, 200);
    },
  );
}
