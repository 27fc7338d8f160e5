// The one place that decides who may do what.
import type { Context, MiddlewareHandler } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import type { Dispatch } from '../agent/link/caller.ts';
import { isLoopback } from '../core/address.ts';
import type { SessionReply } from '../core/api.ts';
import { PitwallError } from '../core/errors.ts';
import { withoutPurchase } from '../core/registry/own-cost.ts';
import { oneLine } from '../core/text.ts';
import type { Credentials } from './credentials.ts';
import { errorReply } from './errors.ts';

export interface HubEnv {
  Variables: { role: SessionReply['role'] };
}

/** What `--public` opens to anyone. Every other route under /api needs the token. */
const READABLE =
  /^\/api\/(session|live|results|baselines|runs(\/[^/]+(\/export|\/telemetry|\/results\/[^/]+\/profile)?)?)$/;
const YEAR_SECONDS = 365 * 24 * 3600;

/** What may be sent to the hub on an agent's socket, before its greeting has been accepted and after. */
const MESSAGES: Record<'stranger' | 'agent', readonly string[]> = {
  stranger: ['hello'],
  agent: ['sample', 'job.arrive', 'job.live', 'job.telemetry', 'job.deliver', 'job.report'],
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

/** Stops other sites: by DNS rebinding, which shows in Host, or by script or form, which shows in Origin. */
export const refuseForeigners: MiddlewareHandler = async (c, next) => {
  const host = c.req.header('host') ?? '';
  const origin = c.req.header('origin');
  // Any port will do, so that the hub can be reached through an SSH tunnel.
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    return errorReply(
      c,
      403,
      'foreign_host',
      'The hub answers only as localhost. Open the link that `pitwall up` printed.',
    );
  }
  if (origin !== undefined && origin !== `http://${host.toLowerCase()}`) {
    return errorReply(c, 403, 'foreign_origin', 'Requests from other sites are refused.');
  }
  return next();
};

export function authorise(credentials: Credentials, isPublic: boolean): MiddlewareHandler<HubEnv> {
  return async (c, next) => {
    const bearer = c.req.header('authorization')?.match(/^Bearer +(\S+)$/i)?.[1];
    const isAdmin = bearer ? credentials.isToken(bearer) : credentials.isCookie(getCookie(c, credentials.cookieName));
    const isRead = c.req.method === 'GET' || c.req.method === 'HEAD';
    const isOpen = isRead && (c.req.path === '/api/openapi.json' || (isPublic && !bearer && READABLE.test(c.req.path)));
    if (!isAdmin && !isOpen) {
      c.header('WWW-Authenticate', 'Bearer');
      const problem = bearer ? 'That token is wrong.' : 'You are not signed in.';
      const remedy = 'Open the link that `pitwall up` printed, or send its token as Authorization: Bearer.';
      return errorReply(c, 401, 'unauthorized', `${problem} ${remedy}`);
    }
    c.set('role', isAdmin ? 'admin' : 'read');
    c.header('Cache-Control', 'no-store');
    return next();
  };
}

/** What a machine cost is for its owner alone. Event streams and exports see to that themselves. */
export const hidePurchases: MiddlewareHandler<HubEnv> = async (c, next) => {
  await next();
  const { headers } = c.res;
  const isReply = headers.get('content-type')?.startsWith('application/json') && !headers.has('content-disposition');
  if (c.get('role') === 'read' && isReply)
    c.res = new Response(JSON.stringify(await c.res.json(), withoutPurchase), c.res);
};

/** Trades the link's token for a cookie, and redirects so that the token leaves the address bar. */
export function signIn(c: Context, credentials: Credentials): Response {
  const token = c.req.query('token') ?? '';
  if (credentials.isToken(token) || credentials.redeem(token)) {
    const options = { httpOnly: true, sameSite: 'Strict', path: '/', maxAge: YEAR_SECONDS } as const;
    setCookie(c, credentials.cookieName, credentials.cookieValue, options);
  }
  // With a wrong link the page itself says how to sign in.
  return c.redirect('/');
}
