import { createRoute, z } from '@hono/zod-openapi';
import { PitwallError } from '../../core/errors.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import {
  memberChangeSchema,
  memberOrderSchema,
  memberReplySchema,
  newMemberSchema,
} from '../../core/fleet/member-change.ts';
import { createMember, editMember, orderMembers, removeMember } from '../../services/machines/manage-members.ts';
import { findMember } from '../../services/machines/members.ts';
import { type App, failure, json, type Services } from './shared.ts';

const path = '/api/machines/{id}';
const params = z.object({ id: z.string().describe('Its id or its name') });

export function memberRoutes(app: App, { store, fleet, agent }: Services): void {
  const roster = { store, own: agent?.machine ?? null };
  const viewOf = async (id: string): Promise<MemberView> => findMember(await fleet.views({ only: [id] }), id);

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/machines',
      summary: 'Add a machine, which is offline until its agent enrols or the hub dials it',
      request: { body: { ...json(newMemberSchema, 'Its name, and whatever else is known'), required: true } },
      responses: { 201: json(memberReplySchema, 'As stored'), ...failure },
    }),
    async (c) => c.json({ machine: await viewOf(await createMember(roster, c.req.valid('json'))) }, 201),
  );

  app.openapi(
    createRoute({
      method: 'put',
      path: '/api/machines/order',
      summary: 'Put the machines in order',
      request: { body: { ...json(memberOrderSchema, 'First to last'), required: true } },
      responses: { 204: { description: 'They are listed in that order' }, ...failure },
    }),
    async (c) => {
      await orderMembers(roster, c.req.valid('json').ids);
      return c.body(null, 204);
    },
  );

  app.openapi(
    createRoute({
      method: 'patch',
      path,
      summary: "Change a machine's name, settings or overrides",
      request: { params, body: { ...json(memberChangeSchema, 'What is left out stays as it is'), required: true } },
      responses: { 200: json(memberReplySchema, 'As stored'), ...failure },
    }),
    async (c) => {
      const change = c.req.valid('json');
      const { id, name } = await fleet.find(c.req.valid('param').id);
      // The job's lanes know it by name.
      if (fleet.busy.has(id) && (change.overrides?.fields?.name ?? change.name ?? name) !== name) {
        throw new PitwallError('busy', `${name} is running a job. Rename it when that has ended.`);
      }
      return c.json({ machine: await viewOf(await editMember(roster, id, change)) }, 200);
    },
  );

  app.openapi(
    createRoute({
      method: 'delete',
      path,
      summary: 'Remove a machine, revoke its credential and end its link. Its results stay',
      request: {
        params,
        query: z.object({ force: z.enum(['true', 'false']).optional().describe('Even while it runs a job') }),
      },
      responses: { 204: { description: 'It is gone' }, ...failure },
    }),
    async (c) => {
      const { id, name, isOwn } = await fleet.find(c.req.valid('param').id);
      if (!isOwn && fleet.busy.has(id) && c.req.valid('query').force !== 'true') {
        throw new PitwallError(
          'busy',
          `${name} is running a job, whose results would be lost. Wait for it, cancel it, or remove it with --force.`,
        );
      }
      await removeMember(roster, id);
      fleet.linkTo(id)?.close('This machine was removed from the hub.', 'unauthorized');
      return c.body(null, 204);
    },
  );
}
