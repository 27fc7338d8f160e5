import { vi } from 'vitest';
import type { LiveMessage, RunDetail } from '../../src/core/api.ts';
import type { TestHub } from './fleet.ts';

type Hub = Pick<TestHub, 'api' | 'url' | 'token'>;

export const laneOn = (machine: string, { url }: { url: string }, model = 'fake') => ({ machine, engine: url, model });

export const SHORT_RACE = { kind: 'race', max_tokens: 8, repeat: 1, warmup: 0 };

export async function startRun(hub: Hub, spec: object): Promise<string> {
  const { status, json, text } = await hub.api('/api/runs', 'POST', spec);
  if (status !== 202) throw new Error(text);
  return json.run.id;
}

export const readRun = async (hub: Hub, id: string): Promise<RunDetail> => (await hub.api(`/api/runs/${id}`)).json;

/** The run, once it has this status, or by default any but `running`. */
export async function endedRun(hub: Hub, id: string, status?: string): Promise<RunDetail> {
  const ended = async () => {
    const detail = await readRun(hub, id);
    return (status ? detail.run.status === status : detail.run.status !== 'running') && detail;
  };
  // Seldom, since a run may wait many seconds for a machine that has gone.
  return vi.waitUntil(ended, { timeout: 80_000, interval: 100 });
}

/** What a page would be sent, from now until `stop`. */
export async function watchLive({ url, token }: Hub) {
  const messages: LiveMessage[] = [];
  const reading = new AbortController();
  const { body } = await fetch(`${url}/api/live`, {
    headers: { authorization: `Bearer ${token}` },
    signal: reading.signal,
  });
  void (async () => {
    let rest = '';
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      const events = (rest + text).split('\n\n');
      rest = events.pop() as string;
      messages.push(...events.filter((one) => one.startsWith('data: ')).map((one) => JSON.parse(one.slice(6))));
    }
  })().catch(() => {});
  return { messages, stop: () => reading.abort() };
}

/** A promise that a test settles, for holding an engine's reply. */
export function latch() {
  let open = () => {};
  const opened = new Promise<'default'>((resolve) => {
    open = () => resolve('default');
  });
  return { open, opened };
}
