import { createRoute, z } from '@hono/zod-openapi';
import type { Context, MiddlewareHandler } from 'hono';
import { isReadOnly } from '../../store/kind.ts';
import { renewRevision, revisionOf } from '../../store/revision.ts';
import type { Store } from '../../store/schema.ts';
import { addressOf, forReaders, type HubEnv, isInPublicFamily, isJson } from '../access.ts';
import { type KeptReply, keepReply, responseOf } from '../cache/kept-reply.ts';
import { Replies } from '../cache/replies.ts';
import { Turns } from '../cache/turns.ts';
import { type App, failure, json, type Services } from './shared.ts';

const MOST_BYTES = 64 * 2 ** 20;

/** These read telemetry, which the revision leaves out. They get an ETag, and are worked out for each request. */
const NEVER_KEPT = ['/api/dashboard/recordings', '/api/dashboard/power'];

const purgedSchema = z.object({
  invalidated: z.literal(true),
  blobsDeleted: z.number().describe('How many replies the hub was holding'),
});

export type Purged = z.infer<typeof purgedSchema>;

/** The order of a query's parameters does not matter, but that of one parameter's values may. */
function keyOf(c: Context<HubEnv>): string {
  const { pathname, search } = new URL(c.req.url);
  const nameOf = (pair: string): string => [...new URLSearchParams(pair).keys()].join();
  const pairs = search.slice(1).split('&');
  return `${c.get('role')} ${pathname}?${pairs.sort((a, b) => nameOf(a).localeCompare(nameOf(b))).join('&')}`;
}

async function bodyOf({
  res,
  var: { role, isScreened },
}: Context<HubEnv>): Promise<AsyncIterable<Uint8Array> | Uint8Array[]> {
  if (role === 'read' && !isScreened && isJson(res.headers)) return [Buffer.from(forReaders(await res.text()))];
  return (res.body as AsyncIterable<Uint8Array> | null) ?? [];
}

function caching(store: Store, replies: Replies): MiddlewareHandler<HubEnv> {
  const turns = new Turns();
  return async (c, next) => {
    if (!isInPublicFamily(c)) return next();
    const key = keyOf(c);
    let wasKept = true;
    async function compute(): Promise<KeptReply> {
      wasKept = false;
      await next();
      return keepReply(c.res, await bodyOf(c));
    }
    async function inTurn(): Promise<KeptReply | null> {
      if (c.env.incoming.socket.destroyed) return null;
      return NEVER_KEPT.includes(c.req.path) ? compute() : replies.answer(await revisionOf(store), key, compute);
    }
    const caller = `${c.get('role')} ${addressOf(c)}`;
    const reply = replies.find(await revisionOf(store), key) ?? (await turns.take(caller, inTurn));
    // Its client did not wait.
    if (!reply) return c.body(null, 503);
    const response = responseOf(reply, c.req.raw.headers, wasKept);
    c.set('isScreened', true);
    // Hono would otherwise lay the headers of the reply that was there over this one's.
    c.res = undefined;
    c.res = response;
  };
}

export function cacheRoutes(app: App, { store }: Services): void {
  const replies = new Replies(MOST_BYTES);
  app.use(caching(store, replies));

  app.openapi(
    createRoute({
      method: 'post',
      path: '/api/v1/invalidate',
      summary: 'Purge the cached replies, which no write makes necessary',
      responses: { 200: json(purgedSchema, "In InferenceX's words"), ...failure },
    }),
    async (c) => {
      const blobsDeleted = replies.clear();
      if (!isReadOnly(store)) await renewRevision(store);
      return c.json({ invalidated: true as const, blobsDeleted }, 200);
    },
  );
}
