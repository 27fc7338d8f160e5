// A hub's API, for commands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ErrorReply } from '../core/api.ts';
import { type ErrorCode, PitwallError } from '../core/errors.ts';
import { homePath } from '../machine/home.ts';

export interface HubChoice {
  /** `--hub`. Without it, `PITWALL_HUB`, and then the hub that is running on this data folder. */
  hub?: string;
}

export interface HubClient {
  url: string;
  /** It was named, so its store may not be this data folder's. */
  isRemote: boolean;
  /** Sends and reads JSON. A refusal is thrown as the hub's own error. */
  request<Reply>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply>;
  /** For streams. It too throws on a refusal. */
  fetch(path: string, init?: RequestInit): Promise<Response>;
}

/** Null when none was named and none is running here. */
export async function findHub({ hub = process.env.PITWALL_HUB }: HubChoice): Promise<HubClient | null> {
  const read = (name: string): string | null => {
    try {
      return readFileSync(join(homePath(), name), 'utf8').trim();
    } catch {
      return null;
    }
  };
  const url: string | undefined = hub || JSON.parse(read('hub.json') ?? '{}').url;
  if (!url) return null;
  const authorization = `Bearer ${process.env.PITWALL_TOKEN || read('hub-token')}`;
  async function send(path: string, init: RequestInit = {}): Promise<Response> {
    const response = await fetch(url + path, { ...init, headers: { ...init.headers, authorization } });
    if (response.ok) return response;
    const { error } = (await response.json()) as ErrorReply;
    throw new PitwallError(error.code as ErrorCode, error.message);
  }
  return {
    url,
    isRemote: Boolean(hub),
    fetch: send,
    async request<Reply>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
      const headers = { 'content-type': 'application/json' };
      const response = await send(path, { method, signal, headers, body: JSON.stringify(body) });
      return (response.status === 204 ? undefined : await response.json()) as Reply;
    },
  };
}

export async function needHub(choice: HubChoice): Promise<HubClient> {
  const hub = await findHub(choice);
  if (hub) return hub;
  throw new PitwallError('unreachable', 'No hub is running here. Start one with `pitwall up`, or name one with --hub.');
}
