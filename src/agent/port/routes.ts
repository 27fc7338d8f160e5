// What an agent answers over HTTP, and to whom. Nothing here changes anything.
import type { IncomingMessage, RequestListener } from 'node:http';
import { isLoopback } from '../../core/address.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { messageOf } from '../../core/errors.ts';
import { withDeclared } from '../../core/fleet/declared.ts';
import { ADVERTISE } from '../../core/fleet/protocol.ts';
import { noOverrides, withOverrides } from '../../core/overrides.ts';
import { Strikes } from '../../core/strikes.ts';
import type { AgentContext } from '../features/feature.ts';
import type { Caller } from '../link/caller.ts';
import type { Enrolment } from '../link/enrolment.ts';
import { capabilitiesOf, type Naming, runtimeMetricsOf } from './bench-race.ts';

interface Reply {
  status: number;
  body: object;
  headers?: Record<string, string | number>;
}

const failure = (status: number, code: string, message: string, headers?: Reply['headers']): Reply => ({
  status,
  body: { error: { code, message } },
  headers,
});

function routesOf(
  { agent, config }: AgentContext,
  enrolment: Enrolment,
  self: Caller,
): Map<string, () => Promise<object>> {
  const declarations = config.declared ? [config.declared] : [];
  const machine = withOverrides(agent.machine, withDeclared(agent.machine, noOverrides(), declarations));
  const naming = (): Naming => {
    const name = enrolment.name ?? machine.name;
    return { machine_id: name, label: config.label ?? name };
  };
  let listing: Promise<EngineInfo[]> | null = null;
  // However many ask at once, each engine is asked once.
  const engines = (): Promise<EngineInfo[]> => (listing ??= self.call(ADVERTISE, null).finally(() => (listing = null)));
  return new Map<string, () => Promise<object>>([
    ['/health', async (): Promise<object> => ({ ok: true, ...naming() })],
    ['/capabilities', async (): Promise<object> => capabilitiesOf(naming(), machine, await engines())],
    ['/api/agent/runtime_metrics', async (): Promise<object> => runtimeMetricsOf(agent.machine, agent.telemetry())],
  ]);
}

/** `self` calls this agent's own features. */
export function answerHttp(
  context: AgentContext,
  enrolment: Enrolment,
  self: Caller,
  isLoopbackOnly: boolean,
): RequestListener {
  const routes = routesOf(context, enrolment, self);
  const strikes = new Strikes();

  function refusalOf({ headers, socket }: IncomingMessage): Reply | null {
    // Any other name has come through a proxy, or from a site that has pointed its own name here.
    if (isLoopbackOnly && isLoopback((headers.host ?? 'localhost').replace(/:\d+$/, ''))) return null;
    const bearer = headers.authorization?.match(/^Bearer +(.+)$/i)?.[1];
    if (bearer && enrolment.recognises(bearer)) return null;
    const wait = bearer ? strikes.strike(socket.remoteAddress ?? '') : 0;
    if (wait > 0) {
      const message = `Too many tries with a wrong token. Use a right one, or try again in ${wait} s.`;
      return failure(429, 'rate_limited', message, { 'Retry-After': wait });
    }
    const problem = bearer ? "That token is wrong: it is not this agent's." : 'This agent needs a token.';
    const remedy = 'Send the one that it was started with, or its own credential, as Authorization: Bearer.';
    return failure(401, 'unauthorized', `${problem} ${remedy}`, { 'WWW-Authenticate': 'Bearer' });
  }

  async function replyTo(request: IncomingMessage): Promise<Reply> {
    const refusal = refusalOf(request);
    if (refusal) return refusal;
    const route = routes.get(request.url?.split('?')[0] ?? '');
    if (!route) return failure(404, 'not_found', `An agent serves only ${[...routes.keys()].join(', ')}.`);
    if (request.method === 'GET' || request.method === 'HEAD') return { status: 200, body: await route() };
    return failure(405, 'usage', 'That route takes only GET.', { Allow: 'GET, HEAD' });
  }

  return async (request, response) => {
    const { status, body, headers } = await replyTo(request).catch((error) => failure(500, 'engine', messageOf(error)));
    response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store', ...headers });
    response.end(JSON.stringify(body));
  };
}
