import type { Context } from 'hono';
import { setCookie } from 'hono/cookie';
import { addressOf, type HubEnv } from './access.ts';
import { statusOfRefusal } from './errors.ts';
import type { Gate } from './gate.ts';
import { Refusal } from './refusal.ts';

const YEAR_SECONDS = 365 * 24 * 3600;

/** Trades the link's token for a cookie, and redirects so that the token leaves the address bar. */
export async function signIn(c: Context<HubEnv>, gate: Gate, secure: boolean): Promise<Response> {
  c.header('Cache-Control', 'no-store');
  try {
    const cookie = await gate.cookieFor(c.req.query('token') ?? '', addressOf(c));
    setCookie(c, gate.cookieName, cookie, { httpOnly: true, sameSite: 'Strict', secure, maxAge: YEAR_SECONDS });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // An unknown one is most often a used link, opened again. The page then shows itself, or says how to sign in.
    if (error.reason !== 'unknown') return c.text(error.message, statusOfRefusal(c, error));
  }
  return c.redirect('/');
}
