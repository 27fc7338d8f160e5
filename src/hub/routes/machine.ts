import { createRoute, z } from '@hono/zod-openapi';
import { doctorReplySchema, type Ownership, ownershipSchema } from '../../core/doctor.ts';
import { ownershipsSchema } from '../../core/fleet/member-change.ts';
import { changeSettings, ownerships, storedMachines } from '../../store/machines.ts';
import { diagnoseFleet } from '../fleet/doctor.ts';
import { type App, failure, json, type Services } from './shared.ts';

const path = '/api/machines/{id}/ownership';
const params = z.object({ id: z.string() });

export function machineRoutes(app: App, { store, fleet }: Services): void {
  async function own(id: string, ownership: Ownership | null): Promise<void> {
    // A machine that was removed still has results, and so a cost.
    const machine = (await storedMachines(store)).find((one) => one.id === id) ?? (await fleet.find(id));
    await changeSettings(store, machine, (settings) => ({ ...settings, ownership }));
  }

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/doctor',
      summary: "Each machine's hardware, engines and problems, and what it costs its owner",
      request: { query: z.object({ machine: z.string().min(1).optional().describe('Only this one, by id or name') }) },
      responses: { 200: json(doctorReplySchema, 'As found just now'), ...failure },
    }),
    async (c) => {
      const { machine } = c.req.valid('query');
      const diagnoses = await diagnoseFleet(store, fleet, machine && (await fleet.find(machine)).id);
      const costs = await ownerships(store);
      return c.json({ machines: diagnoses.map((one) => ({ ...one, ownership: costs[one.machine.id] ?? null })) }, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'get',
      path: '/api/ownership',
      summary: 'What each machine costs its owner',
      responses: { 200: json(ownershipsSchema, 'Of those that have a cost, by id'), ...failure },
    }),
    async (c) => c.json({ ownership: await ownerships(store) }, 200),
  );

  app.openapi(
    createRoute({
      method: 'put',
      path,
      summary: 'Say what a machine costs, which gives its results a cost per million tokens',
      request: { params, body: { ...json(ownershipSchema, 'In place of what was said before'), required: true } },
      responses: { 200: json(ownershipSchema, 'As stored'), ...failure },
    }),
    async (c) => {
      const ownership = c.req.valid('json');
      await own(c.req.valid('param').id, ownership);
      return c.json(ownership, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path,
      summary: 'Forget what a machine costs',
      request: { params },
      responses: { 204: { description: 'It has no cost of its own' }, ...failure },
    }),
    async (c) => {
      await own(c.req.valid('param').id, null);
      return c.body(null, 204);
    },
  );
}
