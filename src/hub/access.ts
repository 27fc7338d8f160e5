// The one place that decides who may do what, on a route or on an agent's socket.
import type { HttpBindings } from '@hono/node-server';
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie } from 'hono/cookie';
import { matchedRoutes } from 'hono/route';
import type { Dispatch } from '../agent/link/caller.ts';
import type { SessionReply } from '../core/api.ts';
import { PitwallError } from '../core/errors.ts';
import { withoutPurchase } from '../core/registry/own-cost.ts';
import { oneLine } from '../core/text.ts';
import type { Gate, Holder } from './gate.ts';
import { missing, wrongRole } from './refusal.ts';

export interface HubEnv {
  Bindings: HttpBindings;
  Variables: {
    role: SessionReply['role'];
    /** The request comes from another site's page, so whatever token or cookie it has is not looked at. */
    isFromElsewhere?: true;
    /** The reply has been through `forReaders` already. */
    isScreened?: true;
  };
}

type Need = 'anyone' | 'public' | 'read' | 'admin';

/** Routes as they were registered. Any that is not here is for admins alone, and none takes an agent's token. */
export const ROUTE_RULES: Record<Exclude<Need, 'admin'>, readonly string[]> = {
  // These hold no data.
  anyone: [
    'GET /health',
    'GET /ready',
    'GET /signin',
    'POST /signin',
    'GET /api/openapi.json',
    'GET /api/agent/socket',
    'GET /install/:sha256',
    // The page.
    'GET /*',
    'GET /assets/*',
  ],
  // A read token, and anyone under --public.
  public: [
    'GET /api/session',
    'GET /api/live',
    'GET /api/results',
    'GET /api/results/:id/pictures/:position',
    'GET /api/baselines',
    'GET /api/last-good',
    'GET /api/export',
    'GET /api/registry',
    'GET /api/runs',
    'GET /api/runs/:id',
    'GET /api/runs/:id/export',
    'GET /api/runs/:id/results',
    'GET /api/runs/:id/telemetry',
    'GET /api/runs/:id/results/:result/profile',
  ],
  // A read token.
  read: ['GET /api/machines', 'GET /api/models', 'GET /metrics'],
};

/** The starts of InferenceX's read routes, which pages on other sites may also call under --public. */
export const INFERENCEX_FAMILIES = ['GET /api/v1/', 'GET /api/unofficial-run', 'GET /api/gpu-metrics'];

/** Every route that starts like one of these depends on the store and its query alone. It is public, and is cached. */
const PUBLIC_FAMILIES = ['GET /api/dashboard/', ...INFERENCEX_FAMILIES];

/** What may be sent to the hub on an agent's socket, before its greeting has been accepted and after. */
export const MESSAGES: Record<'stranger' | 'agent', readonly string[]> = {
  stranger: ['hello'],
  agent: [
    'sample',
    'job.arrive',
    'job.live',
    'job.telemetry',
    'job.deliver',
    'job.report',
    'control.timed',
    'checkpoints.read',
  ],
};

/** Every message on a socket passes here. Its handler learns the sender from the credential, never from the message. */
export function authoriseMessages(sender: keyof typeof MESSAGES, dispatch: Dispatch): Dispatch {
  return async (name, ...rest) => {
    if (MESSAGES[sender].includes(name)) return dispatch(name, ...rest);
    if (sender === 'stranger') throw new PitwallError('unauthorized', 'Greet the hub with a token first.');
    const problem = `The hub takes no "${oneLine(name, 80)}" from an agent.`;
    throw new PitwallError('forbidden', `${problem} If the agent is newer than the hub, update the hub.`);
  };
}

/** The route that will answer. Rules go by that, and not by the path, which can be spelled in many ways. */
export function routeOf(c: Context): string {
  const routes = matchedRoutes(c).map(({ method, path }) => `${method} ${path}`);
  return routes.find((route) => route !== 'ALL /*') ?? '';
}

const isOfPublicFamily = (route: string): boolean => PUBLIC_FAMILIES.some((start) => route.startsWith(start));

export const isInPublicFamily = (c: Context): boolean => isOfPublicFamily(routeOf(c));

/** `route` is as it was registered, such as `GET /api/runs/:id`. */
export function needOf(route: string): Need {
  if (isOfPublicFamily(route)) return 'public';
  return (['anyone', 'public', 'read'] as const).find((need) => ROUTE_RULES[need].includes(route)) ?? 'admin';
}

export const addressOf = (c: Context<HubEnv>): string => c.env.incoming.socket.remoteAddress ?? '';

function holderOf(c: Context<HubEnv>, gate: Gate): Promise<Holder | null> {
  const bearer = c.req.header('authorization')?.match(/^Bearer +(.+)$/i)?.[1];
  return bearer ? gate.admit(bearer, addressOf(c)) : gate.admitCookie(getCookie(c, gate.cookieName));
}

/** Every request passes here. */
export function authorise(gate: Gate, isPublic: boolean): MiddlewareHandler<HubEnv> {
  return async (c, next) => {
    const need = needOf(routeOf(c));
    if (need === 'anyone') return next();
    const holder = c.get('isFromElsewhere') ? null : await holderOf(c, gate);
    if (!holder && !(isPublic && need === 'public')) throw missing();
    const role = holder?.role ?? 'read';
    const needed = need === 'admin' ? need : 'read';
    if (role !== 'admin' && role !== needed) throw wrongRole(role, needed);
    const { outgoing } = c.env;
    // A stream or a download would otherwise outlast its token.
    if (holder?.token && !outgoing.closed) {
      const unwatch = gate.watch(holder.token, () => outgoing.destroy());
      outgoing.once('close', unwatch);
    }
    c.set('role', role);
    c.header('Cache-Control', 'no-store');
    return next();
  };
}

/** A reply's JSON without what a machine cost, which is for its owner alone. */
export const forReaders = (json: string): string =>
  json.includes('"pricing"') ? JSON.stringify(JSON.parse(json), withoutPurchase) : json;

export const isJson = (headers: Headers): boolean =>
  headers.get('content-type')?.startsWith('application/json') ?? false;

/** Event streams and exports see to that themselves, and the cache does it once for each reply that it keeps. */
export const hidePurchases: MiddlewareHandler<HubEnv> = async (c, next) => {
  await next();
  if (c.get('role') !== 'read' || c.get('isScreened')) return;
  const { headers } = c.res;
  if (isJson(headers) && !headers.has('content-disposition'))
    c.res = new Response(forReaders(await c.res.text()), c.res);
};
