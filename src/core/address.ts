import { PitwallError } from './errors.ts';

/** Null unless it is an HTTP address. A number alone is not, though `URL` would take it for an IP address. */
export function httpUrl(text: string, usualScheme = 'http'): URL | null {
  const full = text.includes('://') ? text : `${usualScheme}://${text}`;
  const url = URL.canParse(full) && !/^\d*$/.test(text) ? new URL(full) : null;
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** An engine's base address in its one spelling: a scheme, no `/v1` and no trailing slash. */
export function baseAddress(written: string): string {
  const text = written.trim();
  const example = 'Write it like http://localhost:8000.';
  // These are refused without being repeated, since they may hold a secret.
  if (/[@?#]/.test(text)) {
    throw new PitwallError(
      'usage',
      `An engine's address cannot hold a password or a query. ${example} Pass a key in OPENAI_API_KEY.`,
    );
  }
  const url = httpUrl(text);
  if (url === null) throw new PitwallError('usage', `"${text}" is not an HTTP address. ${example}`);
  const path = url.pathname.replace(/\/+$/, '').replace(/\/v1(\/(chat\/)?completions|\/models)?$/, '');
  return url.origin + path;
}

/** `hostname` is spelled as in a URL, with brackets around IPv6. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/i.test(hostname);
}

/** With no scheme, it is HTTPS unless it is on this machine. */
export function hubAddress(written: string): string {
  const text = written.trim();
  const example = 'Write it like https://studio.local:7489';
  // Refused without being repeated, since it may be a sign-in link.
  if (/[@?#]/.test(text)) {
    throw new PitwallError('usage', `A hub's address holds no token. ${example}, and put that in PITWALL_TOKEN.`);
  }
  const url = httpUrl(text, isLoopback(text.replace(/(:\d+)?\/*$/, '')) ? 'http' : 'https');
  if (url && /^\/*$/.test(url.pathname)) return url.origin;
  throw new PitwallError('usage', `"${text}" is not a hub's address. ${example}.`);
}

/** A part of an address as it was meant, or as it stands where a `%` in it escapes nothing. */
export function unescaped(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
