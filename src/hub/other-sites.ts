// What a request from another site's page gets: InferenceX's read routes of a --public hub, and nothing else.
import type { Context, MiddlewareHandler } from 'hono';
import { type HubEnv, INFERENCEX_FAMILIES } from './access.ts';
import { errorReply } from './errors.ts';
import { type Front, whyForeign } from './foreigners.ts';

/** With `*` a browser shows a page no reply to a request that had cookies. */
const SHARED = { 'Access-Control-Allow-Origin': '*', 'Access-Control-Expose-Headers': 'ETag' };

const PREFLIGHT = {
  ...SHARED,
  'Access-Control-Allow-Methods': 'GET, HEAD',
  'Access-Control-Allow-Headers': 'Cache-Control, Content-Type, If-None-Match',
  'Access-Control-Max-Age': '86400',
};

function readsInferenceX({ req }: Context): boolean {
  const method = req.method === 'OPTIONS' ? req.header('access-control-request-method') : req.method;
  const route = `${method === 'HEAD' ? 'GET' : method} ${req.path}`;
  return INFERENCEX_FAMILIES.some((start) => route.startsWith(start));
}

/** Stands before `authorise`. A foreign `Host` is always refused. */
export function screenOtherSites(options: Front & { isPublic: boolean }): MiddlewareHandler<HubEnv> {
  return async (c, next) => {
    const foreign = whyForeign(c.env.incoming.headers, options);
    const isShared = options.isPublic && foreign?.code !== 'foreign_host' && readsInferenceX(c);
    if (!isShared) return foreign ? errorReply(c, 403, foreign.code, foreign.message) : next();
    if (c.req.method === 'OPTIONS') return c.body(null, 204, PREFLIGHT);
    if (foreign) c.set('isFromElsewhere', true);
    await next();
    for (const [name, value] of Object.entries(SHARED)) c.res.headers.set(name, value);
  };
}
