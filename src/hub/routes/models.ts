import { createRoute, z } from '@hono/zod-openapi';
import { PitwallError } from '../../core/errors.ts';
import { modelRows } from '../../core/fleet/model-table.ts';
import {
  modelOrderSchema,
  modelTableSchema,
  policyChangeSchema,
  policySchema,
  type SyncOrder,
  type SyncReply,
  syncOrderSchema,
  syncReplySchema,
} from '../../core/fleet/models.ts';
import { taskReplySchema } from '../../core/fleet/task.ts';
import { findMember } from '../../services/machines/members.ts';
import { modelTable } from '../../services/machines/model-table.ts';
import { changePolicy, listCheckpoints, requiredModels } from '../../store/model-policy.ts';
import { loadRegistry } from '../../store/registry.ts';
import { Checkpoints } from '../checkpoints/checkpoints.ts';
import { checkModelNames, deletionFor, membersNamed, syncFor } from '../models/orders.ts';
import { ModelQueue } from '../models/queue.ts';
import { checkpointRoutes } from './checkpoints.ts';
import { type App, failure, json, type Services } from './shared.ts';

const ON_ONE = [
  {
    kind: 'sync',
    changeFor: syncFor,
    summary: 'Download a model or a listed checkpoint to a machine, or pull it again',
  },
  { kind: 'delete', changeFor: deletionFor, summary: 'Delete a model from a machine' },
] as const;

export function modelRoutes(app: App, services: Services): void {
  const { store, fleet, tasks } = services;
  const checkpoints = new Checkpoints(services);
  checkpointRoutes(app, store, checkpoints);
  const queue = new ModelQueue(store, fleet, tasks);

  /** What cannot be done on one machine is said, and stops no other. */
  async function syncMissing({ models, machines, update }: SyncOrder): Promise<SyncReply> {
    checkModelNames(models ?? []);
    const members = await fleet.members();
    const chosen = await fleet.views({ only: membersNamed(members, machines).map(({ id }) => id) });
    const rows = modelRows(chosen, models ?? (await requiredModels(store)), await loadRegistry(store));
    const reply: SyncReply = { tasks: [], skipped: [] };
    for (const { name: model, cells } of rows.filter(({ required }) => required)) {
      for (const { machine, state, can_sync, reason } of cells) {
        if (state === 'present' && !(update && can_sync)) continue;
        try {
          if (reason !== null) throw new PitwallError('usage', reason);
          const task = queue.start(
            'sync',
            findMember(members, machine),
            syncFor(findMember(chosen, machine), { model }),
          );
          if (!reply.tasks.includes(task)) reply.tasks.push(task);
        } catch (error) {
          if (!(error instanceof PitwallError)) throw error;
          reply.skipped.push({ machine, model, reason: error.message });
        }
      }
    }
    return reply;
  }

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/models',
      summary: 'Which machine has which model',
      request: {
        query: z.object({
          probe: z
            .enum(['true', 'false'])
            .default('true')
            .describe('False asks no engine, and shows what was last found'),
        }),
      },
      responses: { 200: json(modelTableSchema, 'A row for each model, with a cell for each machine'), ...failure },
    }),
    async (c) =>
      c.json(await modelTable(store, await fleet.views({ probe: c.req.valid('query').probe === 'true' })), 200),
  );

  app.openapi(
    createRoute({
      method: 'patch',
      path: '/api/models/policy',
      summary: 'Require models of every machine, or stop requiring them',
      request: { body: { ...json(policyChangeSchema, 'One bad name changes nothing'), required: true } },
      responses: { 200: json(policySchema, 'The policy as it now is'), ...failure },
    }),
    async (c) => {
      const required = await store.transaction().execute((writing) => changePolicy(writing, c.req.valid('json')));
      return c.json({ required }, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/models/sync',
      summary: 'Download whatever is missing',
      request: { body: { ...json(syncOrderSchema, 'What, and where'), required: true } },
      responses: { 202: json(syncReplySchema, 'A task for each download'), ...failure },
    }),
    async (c) => c.json(await syncMissing(c.req.valid('json')), 202),
  );

  for (const { kind, changeFor, summary } of ON_ONE) {
    app.openapi(
      createRoute({
        method: 'post',
        path: `/api/machines/{id}/models/${kind}`,
        summary,
        request: {
          params: z.object({ id: z.string().describe('Or its name') }),
          body: { ...json(modelOrderSchema, 'The model'), required: true },
        },
        responses: { 202: json(taskReplySchema, 'It waits while that host is being timed'), ...failure },
      }),
      async (c) => {
        const member = await fleet.find(c.req.valid('param').id);
        const order = c.req.valid('json');
        const checkpoint = (await listCheckpoints(store)).find(({ filename }) => filename === order.model);
        if (kind === 'sync' && checkpoint) return c.json({ task: checkpoints.syncOne(member, checkpoint) }, 202);
        const change = changeFor(findMember(await fleet.views({ only: [member.id] }), member.id), order);
        return c.json({ task: queue.start(kind, member, change) }, 202);
      },
    );
  }
}
