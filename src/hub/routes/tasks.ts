import { createRoute, z } from '@hono/zod-openapi';
import { taskReplySchema, taskSchema } from '../../core/fleet/task.ts';
import { type App, failure, json, type Services } from './shared.ts';

const params = z.object({ id: z.string() });

export function taskRoutes(app: App, { tasks }: Services): void {
  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/tasks',
      summary: 'Downloads, deletions and engine starts, running and recent',
      responses: { 200: json(z.object({ tasks: z.array(taskSchema) }), 'Oldest first'), ...failure },
    }),
    (c) => c.json({ tasks: tasks.list() }, 200),
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/tasks/{id}',
      summary: 'One task',
      request: { params },
      responses: { 200: json(taskReplySchema, 'As it stands'), ...failure },
    }),
    (c) => c.json({ task: tasks.find(c.req.valid('param').id) }, 200),
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/tasks/{id}/cancel',
      summary: 'Cancel a task',
      request: { params },
      responses: { 204: { description: 'It has been told to stop' }, ...failure },
    }),
    (c) => {
      tasks.cancel(c.req.valid('param').id);
      return c.body(null, 204);
    },
  );
}
