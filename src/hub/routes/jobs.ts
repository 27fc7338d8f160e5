import { createRoute, z } from '@hono/zod-openapi';
import type { Agent } from '../../agent/agent.ts';
import { runReplySchema } from '../../core/api.ts';
import { FIRST_LAP } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { whyNotAgain } from '../../core/repeatable.ts';
import type { Run } from '../../core/run.ts';
import { isAcrossFleet, machineOfLane } from '../../core/run-spec.ts';
import { type Lane, parseSpec, specSchema } from '../../core/spec.ts';
import type { Member } from '../../services/machines/members.ts';
import { findRun, importedAmong } from '../../store/runs.ts';
import { slurmRunOf } from '../../store/slurm.ts';
import { type App, failure, json, type Services } from './shared.ts';

const params = z.object({ id: z.string() });
const accepted = { 202: json(runReplySchema, 'Started; follow it on /api/live'), ...failure };

/** A machine may have been renamed since, and its old name given to another. */
function lanesAsNowNamed(run: Run, members: readonly Member[]): Lane[] {
  return run.spec.lanes.map((lane, index) => {
    const member = members.find(({ id }) => id === machineOfLane(run, index)?.id);
    return member ? { ...lane, machine: member.name } : lane;
  });
}

export function jobRoutes(app: App, { store, dispatcher, fleet, agent }: Services): void {
  function needAgent(): Agent {
    if (agent) return agent;
    throw new PitwallError('busy', 'This hub has no machine to run jobs on. Start it without --no-agent.');
  }

  const start = createRoute({
    method: 'post',
    path: '/api/runs',
    summary: 'Start a race, a sweep, or a compute or image job',
    request: {
      body: { required: true, ...json(specSchema, 'Lanes name machines and their engines from /api/machines') },
    },
    responses: accepted,
  });
  // The schema only describes the body. Applied, it would fill in or refuse the fields that follow from others.
  app.openAPIRegistry.registerPath(start);
  app.openapi(
    { ...start, hide: true, request: { body: { required: true, ...json(z.unknown(), 'A spec') } } },
    async (c) => {
      const spec = parseSpec(c.req.valid('json'));
      await fleet.lease.require();
      if (isAcrossFleet(spec)) return c.json({ run: (await dispatcher.startAcross(spec)).run }, 202);
      await needAgent().admit(spec);
      return c.json({ run: (await dispatcher.start(needAgent(), spec)).run }, 202);
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/runs/{id}/again',
      summary: "Start a new run with this one's spec",
      request: { params },
      responses: accepted,
    }),
    async (c) => {
      const earlier = await findRun(store, c.req.valid('param').id);
      const { id, spec: stored, machine } = earlier;
      const obstacle = whyNotAgain(stored);
      if (obstacle) throw new PitwallError('usage', obstacle);
      const spec = parseSpec({ ...stored, label: stored.label === FIRST_LAP ? null : stored.label });
      await fleet.lease.require();
      if (isAcrossFleet(spec)) {
        const lanes = lanesAsNowNamed(earlier, await fleet.members());
        return c.json({ run: (await dispatcher.startAcross(parseSpec({ ...spec, lanes }))).run }, 202);
      }
      // An address or a file that this machine's owner has already run here needs no advertising.
      // An imported run only says that it was.
      const isOwn = machine.id === needAgent().machine.id && !(await importedAmong(store, [id])).has(id);
      // A workflow is allowed from the hub by the agent's file alone, wherever it first ran.
      const hasWorkflow = spec.kind === 'image' && spec.workflow !== null;
      if (!isOwn || hasWorkflow) await needAgent().admit(spec);
      return c.json({ run: (await dispatcher.start(needAgent(), spec)).run }, 202);
    },
  );

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/runs/{id}/cancel',
      summary: 'Cancel a run, keeping its finished points',
      request: { params },
      responses: { 200: json(runReplySchema, 'The run, now ended'), ...failure },
    }),
    async (c) => {
      const { id } = await findRun(store, c.req.valid('param').id);
      fleet.lease.refuseUnlessHeld();
      const run = (await dispatcher.cancel(id)) ?? (await findRun(store, id));
      if (run.status === 'running') {
        const isOnSlurm = (await slurmRunOf(store, id)) !== null;
        const remedy = isOnSlurm
          ? `Run \`pitwall slurm cancel ${id}\` on its cluster.`
          : 'Press Ctrl-C in its terminal.';
        throw new PitwallError('busy', `This run was started outside this hub. ${remedy}`);
      }
      return c.json({ run }, 200);
    },
  );
}
