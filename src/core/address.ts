import { PitwallError } from './errors.ts';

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
  const full = text.includes('://') ? text : `http://${text}`;
  const url = URL.canParse(full) && !/^\d*$/.test(text) ? new URL(full) : null;
  if (url === null || !/^https?:$/.test(url.protocol)) {
    throw new PitwallError('usage', `"${text}" is not an HTTP address. ${example}`);
  }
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
  const full = text.includes('://')
    ? text
    : `${isLoopback(text.replace(/(:\d+)?\/*$/, '')) ? 'http' : 'https'}://${text}`;
  const url = URL.canParse(full) && !/^\d*$/.test(text) ? new URL(full) : null;
  if (url && /^https?:$/.test(url.protocol) && /^\/*$/.test(url.pathname)) return url.origin;
  throw new PitwallError('usage', `"${text}" is not a hub's address. ${example}.`);
}
