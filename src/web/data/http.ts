import type { ErrorReply } from '../../core/api.ts';
import type { FieldProblem } from '../../core/data/registry.ts';

/** A refusal by the hub, or with a null status, no answer at all. The message is fit to show. */
class HubError extends Error {
  readonly status: number | null;
  readonly problems: FieldProblem[];

  constructor(status: number | null, message: string, problems: FieldProblem[] = []) {
    super(message);
    this.name = 'HubError';
    this.status = status;
    this.problems = problems;
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof HubError && error.status === status;
}

/** Where a refusal names the fields at fault. */
export const problemsOf = (error: unknown): FieldProblem[] => (error instanceof HubError ? error.problems : []);

export const noAnswer = (): Error =>
  new HubError(null, 'The hub is not answering. Check that pitwall up is still running.');

/** A proxy in front of the hub answers with pages of its own, so `reply` may be anything. */
export function refusalOf(status: number, reply: unknown): Error {
  const { error } = (reply ?? {}) as { error?: ErrorReply['error'] & { problems?: FieldProblem[] } };
  return new HubError(status, error?.message ?? `The hub answered with status ${status}.`, error?.problems);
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
  const json = (): RequestInit => ({ headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });
  const content = body === undefined || body instanceof Blob ? { body } : json();
  const response = await fetch(path, { method, signal, ...content }).catch(() => {
    throw noAnswer();
  });
  if (response.ok) return (response.status === 204 ? undefined : await response.json()) as Reply;
  throw refusalOf(response.status, await response.json().catch(() => null));
}
