// A hub's API, for commands.
import { randomBytes } from 'node:crypto';
import { hubAddress } from '../../core/address.ts';
import type { ErrorReply } from '../../core/api.ts';
import { type ErrorCode, PitwallError } from '../../core/errors.ts';
import { splitToken } from '../../core/fleet/token.ts';
import { type Trust, trustOf } from '../../machine/tls/trust.ts';
import { type HubRequest, requestHub } from './request.ts';
import { CHALLENGE, PROOF, proofOf, type RunningHub, readRunningHub } from './running.ts';

const PROOF_WAIT_MS = 20_000;

export interface HubChoice {
  /** `--hub`. Without it, `PITWALL_HUB`, and then the hub that is running on this data folder. */
  hub?: string;
  /** `--pin` */
  pin?: string;
}

export interface HubClient {
  url: string;
  /** It was named, so its store may not be this data folder's. */
  isRemote: boolean;
  /** Sends and reads JSON. A refusal is thrown as the hub's own error. */
  request<Reply>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply>;
  /** For streams, in either direction. It too throws on a refusal. */
  fetch(path: string, init?: HubRequest): Promise<Response>;
}

function givenToken(): string | null {
  const token = process.env.PITWALL_TOKEN?.trim();
  if (!token || /^[\x21-\x7e]{1,200}$/.test(token)) return token || null;
  throw new PitwallError('usage', 'PITWALL_TOKEN does not hold a token. Set it to what `pitwall token create` prints.');
}

function notAHub(url: string, { status }: Response): PitwallError {
  let remedy = status >= 502 ? 'If that is its proxy, check that the hub is running.' : 'Check the address.';
  if (status === 413) remedy = "If that is its proxy, raise the proxy's limit on a request's size.";
  return new PitwallError('unreachable', `${url} answered with status ${status}, and not as a hub does. ${remedy}`);
}

async function jsonOf<Reply>(response: Response): Promise<Reply | null> {
  if (response.headers.get('content-type')?.includes('json')) {
    return response.json().catch((error) => (error instanceof SyntaxError ? null : Promise.reject(error))) as Reply;
  }
  await response.body?.cancel();
  return null;
}

async function refusalOf(url: string, response: Response, hasToken: boolean): Promise<PitwallError> {
  const error = (await jsonOf<Partial<ErrorReply>>(response))?.error;
  if (typeof error?.message !== 'string') return notAHub(url, response);
  if (response.status !== 401 || hasToken) return new PitwallError(error.code as ErrorCode, error.message);
  const remedy = 'Make one there with `pitwall token create --role admin`, and put it in PITWALL_TOKEN.';
  return new PitwallError('unauthorized', `The hub at ${url} needs a token. ${remedy}`);
}

function clientOf(url: string, trust: Trust, token: string | null, isRemote: boolean): HubClient {
  async function send(path: string, init: HubRequest = {}): Promise<Response> {
    const headers = { ...init.headers, ...(token && { authorization: `Bearer ${splitToken(token).secret}` }) };
    const response = await requestHub(url, trust, path, { ...init, headers });
    if (response.ok) return response;
    throw await refusalOf(url, response, token !== null);
  }
  return {
    url,
    isRemote,
    fetch: send,
    async request<Reply>(method: string, path: string, body?: unknown, signal?: AbortSignal): Promise<Reply> {
      const headers = body === undefined ? undefined : { 'content-type': 'application/json' };
      const response = await send(path, { method, signal, headers, body: JSON.stringify(body) });
      const reply = response.status === 204 ? undefined : await jsonOf<Reply>(response);
      if (reply === null) throw notAHub(url, response);
      return reply as Reply;
    },
  };
}

/** Whether it is still the one that holds its port. Nothing secret is sent to find out. */
async function isRunning({ url, pin, key }: RunningHub): Promise<boolean> {
  const challenge = randomBytes(16).toString('hex');
  const asked = { headers: { [CHALLENGE]: challenge }, signal: AbortSignal.timeout(PROOF_WAIT_MS) };
  const response = await requestHub(url, { pin }, '/health', asked).catch(() => null);
  await response?.body?.cancel();
  return response?.headers.get(PROOF) === proofOf(key, challenge);
}

/** The one on a data folder, if it still answers. */
export async function runningHub(home: string): Promise<RunningHub | null> {
  const hub = readRunningHub(home);
  return hub && (await isRunning(hub)) ? hub : null;
}

/** Null when none was named and none is running here. */
export async function findHub({ hub, pin }: HubChoice): Promise<HubClient | null> {
  const written = hub ?? (process.env.PITWALL_HUB || undefined);
  const named = written === undefined ? null : hubAddress(written);
  const token = givenToken();
  const own = readRunningHub();
  // This folder's own hub needs no token, even by name. Its key goes only to the address that it wrote down.
  const isMeant = own && (named === null || (!token && !pin && [own.url, ...own.aliases].includes(named)));
  if (isMeant && (await isRunning(own))) return clientOf(own.url, { pin: own.pin }, token ?? own.key, named !== null);
  return named === null ? null : clientOf(named, trustOf({ pin, token }), token, true);
}

export async function needHub(choice: HubChoice): Promise<HubClient> {
  const hub = await findHub(choice);
  if (hub) return hub;
  throw new PitwallError('unreachable', 'No hub is running here. Start one with `pitwall up`, or name one with --hub.');
}
