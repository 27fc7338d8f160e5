import type { ErrorReply } from '../../core/api.ts';

/** A refusal by the hub, or with a null status, no answer at all. The message is fit to show. */
class HubError extends Error {
  readonly status: number | null;

  constructor(status: number | null, message: string) {
    super(message);
    this.name = 'HubError';
    this.status = status;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof HubError && error.status === status;
}

/** `?a=1`, without the undefined values; empty when none is left. */
export function queryString(values: Record<string, unknown>): string {
  const pairs = Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]));
  return pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : '';
}

export function runPath(id: string): string {
  return `/api/runs/${encodeURIComponent(id)}`;
}

export function machinePath(idOrName: string): string {
  return `/api/machines/${encodeURIComponent(idOrName)}`;
}

export async function request<Reply>(
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE',
  path: string,
  body?: unknown,
  signal?: AbortSignal,
): Promise<Reply> {
  const json =
    body === undefined ? {} : { headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(path, { method, signal, ...json }).catch(() => {
    throw new HubError(null, 'The hub is not answering. Check that pitwall up is still running.');
  });
  if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Reply;
  // A proxy in front of the hub answers with pages of its own.
  const reply = (await response.json().catch(() => null)) as Partial<ErrorReply> | null;
  throw new HubError(response.status, reply?.error?.message ?? `The hub answered with status ${response.status}.`);
}
