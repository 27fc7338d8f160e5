import { createRoute, z } from '@hono/zod-openapi';
import { readGpuArtifacts } from '../../../services/v1/gpu-metrics.ts';
import { runInfoOf } from '../../../services/v1/runs.ts';
import { gpuMetricsSchema, unofficialRunSchema, workflowInfoSchema } from '../../../services/v1/schema.ts';
import { readServerLog } from '../../../services/v1/server-log.ts';
import { findWorkflow, readUnofficial } from '../../../services/v1/unofficial-run.ts';
import { readWorkflowInfo } from '../../../services/v1/workflows.ts';
import type { RunHead } from '../../../store/v1/rows.ts';
import { type App, json, type Services } from '../shared.ts';
import { absences, BAD_DATE, dateParameter, refusals, refusing, TAGS, type V1Refusal } from './refusals.ts';

const NO_DAY = { runs: [], changelogs: [], configs: [], runConfigs: [] };
const RUN_NUMBER = "Give the number in the run's address on GitHub";

function notImported(id: string): V1Refusal {
  return { error: 'Not found', hint: `The hub has not imported run ${id}. Its owner can, with \`pitwall import\`.` };
}

const workflowQuery = z.object({
  date: dateParameter,
  benchmarkType: z.string().optional().describe('agentic_traces, for only those in runConfigs'),
});
const logQuery = z.object({ id: z.coerce.number().int().positive().describe("A benchmark row's id") });
const runQuery = z.object({
  runId: z
    .string()
    .regex(/^\d{1,20}$/)
    .describe("GitHub's number"),
});
const runsQuery = z.object({
  runId: z
    .string()
    .regex(/^\d{1,20}(,\d{1,20}){0,19}$/)
    .describe("GitHub's number, or up to 20 parted by commas"),
});

export function workflowRoutes(app: App, { store }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/v1/workflow-info',
      tags: TAGS,
      summary: "One day's runs, their changelogs and what they measured",
      request: { query: workflowQuery },
      responses: { 200: json(workflowInfoSchema, 'Runs are oldest first'), ...refusals },
    }),
    async (c) => {
      const { date, benchmarkType } = c.req.valid('query');
      return c.json(date ? await readWorkflowInfo(store, date, benchmarkType === 'agentic_traces') : NO_DAY, 200);
    },
    refusing({ date: BAD_DATE }),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/v1/server-log',
      tags: TAGS,
      summary: 'The log of the server behind a benchmark row',
      request: { query: logQuery },
      responses: { 200: json(z.object({ id: z.number(), serverLog: z.string() }), 'As it was imported'), ...absences },
    }),
    async (c) => {
      const { id } = c.req.valid('query');
      const serverLog = await readServerLog(store, id);
      if (serverLog !== null) return c.json({ id, serverLog }, 200);
      return c.json({ error: 'Not found', hint: 'No row has that id, or its log was not imported.' }, 404);
    },
    refusing({
      id: { error: 'id is required (benchmark_result_id)', hint: 'Give the id of a row of /api/v1/benchmarks.' },
    }),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/unofficial-run',
      tags: TAGS,
      summary: "Imported runs' own benchmarks and evals",
      request: { query: runsQuery },
      responses: { 200: json(unofficialRunSchema, 'In the order of the runs'), ...absences },
    }),
    async (c) => {
      const runs: RunHead[] = [];
      for (const id of new Set(c.req.valid('query').runId.split(','))) {
        const run = await findWorkflow(store, id);
        if (!run) return c.json(notImported(id), 404);
        runs.push(run);
      }
      return c.json(await readUnofficial(store, runs), 200);
    },
    refusing({
      runId: { error: 'runId must be a numeric value', hint: `${RUN_NUMBER}, or up to 20 parted by commas.` },
    }),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/gpu-metrics',
      tags: TAGS,
      summary: "An imported run's GPU telemetry",
      request: { query: runQuery },
      responses: { 200: json(gpuMetricsSchema, 'An artifact for each job'), ...absences },
    }),
    async (c) => {
      const { runId } = c.req.valid('query');
      const run = await findWorkflow(store, runId);
      if (!run) return c.json(notImported(runId), 404);
      const artifacts = await readGpuArtifacts(store, runId);
      if (artifacts.length > 0) return c.json({ runInfo: runInfoOf(run), artifacts }, 200);
      const hint = "Import the run's gpu_metrics artifacts too.";
      return c.json({ error: 'No gpu_metrics artifacts found for this run', hint }, 404);
    },
    refusing({ runId: { error: 'runId must be a numeric workflow run ID', hint: `${RUN_NUMBER}.` } }),
  );
}
