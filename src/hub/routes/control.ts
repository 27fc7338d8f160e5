import { createRoute, z } from '@hono/zod-openapi';
import { engineInfoSchema } from '../../core/catalog.ts';
import { PitwallError } from '../../core/errors.ts';
import { ENGINE_ACTIONS, engineNameSchema, warmthSchema } from '../../core/fleet/control.ts';
import { taskReplySchema } from '../../core/fleet/task.ts';
import { keepControlFromRuns, startControl } from '../fleet/control.ts';
import { type App, failure, json, type Services } from './shared.ts';

const machine = z.object({ id: z.string().describe('Or its name') });

export function controlRoutes(app: App, { fleet, tasks }: Services): void {
  keepControlFromRuns(fleet);

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/machines/{id}/engines',
      summary: "A machine's engines, with the state of those that its agent controls",
      request: { params: machine },
      responses: {
        200: json(z.object({ engines: z.array(engineInfoSchema) }), 'As last advertised, while it is being timed'),
        ...failure,
      },
    }),
    async (c) => {
      const member = await fleet.find(c.req.valid('param').id);
      const [view] = await fleet.views({ only: [member.id] });
      if (!view?.online) throw fleet.absentError(member);
      return c.json({ engines: view.engines }, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/machines/{id}/engines/{name}/{action}',
      summary: "Start, stop, reset or keep warm an engine, by the command in its agent's own file",
      request: {
        params: machine.extend({ name: engineNameSchema, action: z.enum(ENGINE_ACTIONS) }),
        body: { ...json(warmthSchema, 'For `warm` alone'), required: false },
      },
      responses: { 202: json(taskReplySchema, "The task's `outcome` has the steps and the log's tail"), ...failure },
    }),
    async (c) => {
      const { id, name, action } = c.req.valid('param');
      const { keep = true, model } = c.req.valid('json');
      if ((action !== 'warm' && !keep) || (model !== undefined && (action !== 'warm' || !keep))) {
        throw new PitwallError('usage', 'Only `warm` takes a body, with either a `model` or `keep: false`.');
      }
      const wish = { engine: name, action, warmth: { keep, model } };
      return c.json({ task: await startControl(fleet, tasks, await fleet.find(id), wish) }, 202);
    },
  );
}
