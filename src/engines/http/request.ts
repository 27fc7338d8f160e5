import { isObject } from '../../core/json.ts';
import type { Endpoint } from './client.ts';

/** A whole request, ready for one write: by default a POST of JSON when it has a body, else a GET. */
export function encodeRequest(
  { address, apiKey, headers }: Endpoint,
  path: string,
  body?: object,
  method: string = body ? 'POST' : 'GET',
): string {
  const url = new URL(address + path);
  const content = body === undefined ? '' : JSON.stringify(body);
  const fields = {
    host: url.host,
    'user-agent': 'pitwall',
    // Compression would hold tokens back until there were enough to compress.
    'accept-encoding': 'identity',
    ...(body && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(content) }),
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    ...headers,
  };
  const lines = Object.entries(fields).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${method} ${url.pathname} HTTP/1.1\r\n${lines.join('')}\r\n${content}`;
}

/** Lays the user's fields over a body as a JSON merge patch does: objects merge, and null removes. */
export function withExtraBody(
  body: Record<string, unknown>,
  extra: Record<string, unknown> | null | undefined,
): Record<string, unknown> {
  if (!extra) return body;
  const merged = new Map(Object.entries(body));
  for (const [key, value] of Object.entries(extra)) {
    const own = merged.get(key);
    if (value === null) merged.delete(key);
    else merged.set(key, isObject(value) && isObject(own) ? withExtraBody(own, value) : value);
  }
  return Object.fromEntries(merged);
}
