import { createRoute, z } from '@hono/zod-openapi';
import type { Context } from 'hono';
import { setCookie } from 'hono/cookie';
import { addressOf, type HubEnv } from '../access.ts';
import { statusOfRefusal } from '../errors.ts';
import type { Gate } from '../gate.ts';
import { Refusal } from '../refusal.ts';
import { type App, failure, json } from './shared.ts';

const YEAR_SECONDS = 365 * 24 * 3600;

/** `secure` says that browsers reach the hub over TLS. */
export function signInRoutes(app: App, gate: Gate, secure: boolean): void {
  async function signIn(c: Context<HubEnv>, token: string): Promise<void> {
    c.header('Cache-Control', 'no-store');
    const cookie = await gate.cookieFor(token.trim(), addressOf(c));
    setCookie(c, gate.cookieName, cookie, { httpOnly: true, sameSite: 'Strict', secure, maxAge: YEAR_SECONDS });
  }

  // It redirects, so that the token leaves the address bar.
  app.get('/signin', async (c) => {
    try {
      await signIn(c, c.req.query('token') ?? '');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // An unknown one is most often a used link, opened again. The page then shows itself, or says how to sign in.
      if (error.reason !== 'unknown') return c.text(error.message, statusOfRefusal(c, error));
    }
    return c.redirect('/');
  });

  app.openapi(
    createRoute({
      method: 'post',
      path: '/signin',
      summary: "Trade a read or admin token for a browser's cookie",
      // It is the page's own. Programs send their token with each request.
      hide: true,
      request: { body: { ...json(z.strictObject({ token: z.string() }), 'The token'), required: true } },
      responses: { 204: { description: 'The cookie is set' }, ...failure },
    }),
    async (c) => {
      await signIn(c, c.req.valid('json').token);
      return c.body(null, 204);
    },
  );
}
