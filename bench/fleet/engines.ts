// OpenAI-compatible servers whose every token is the time at which it was due, on this process's clock.
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const TTFT_MS = 200;

export interface Engines {
  urls: string[];
  /** When each request for this many tokens arrived, since this was last asked. */
  takeStarts(tokens: number): number[];
  close(): void;
}

export const stampsIn = (text: string): number[] => text.split(' ').filter(Boolean).map(Number);

const event = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;

/** A token that this process is late to write counts as delayed, so a stall here cannot flatter the result. */
function stream(response: ServerResponse, count: number, firstAt: number, gapMs: number): void {
  let sent = 0;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  function write(): void {
    if (response.destroyed) return;
    for (; sent < count && firstAt + sent * gapMs <= performance.now(); sent++) {
      response.write(event({ choices: [{ index: 0, delta: { content: `${(firstAt + sent * gapMs).toFixed(1)} ` } }] }));
    }
    if (sent < count) {
      setTimeout(write, firstAt + sent * gapMs - performance.now());
      return;
    }
    const usage = { prompt_tokens: 60, completion_tokens: count };
    response.end(`${event({ choices: [{ index: 0, delta: {}, finish_reason: 'length' }], usage })}data: [DONE]\n\n`);
  }
  write();
}

export async function startEngines(count: number, tokensPerSecond: number): Promise<Engines> {
  const requests: { at: number; tokens: number }[] = [];
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const at = performance.now();
    const body = Buffer.concat(await request.toArray()).toString();
    if (request.url === '/v1/chat/completions') {
      const tokens: number = JSON.parse(body).max_tokens;
      requests.push({ at, tokens });
      stream(response, tokens, at + TTFT_MS, 1000 / tokensPerSecond);
    } else {
      response.writeHead(request.url === '/v1/models' ? 200 : 404, { 'content-type': 'application/json' });
      response.end(JSON.stringify(request.url === '/v1/models' ? { data: [{ id: 'paced' }] } : {}));
    }
  }
  const servers = Array.from({ length: count }, () => createServer({ keepAliveTimeout: 600_000 }, answer));
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  return {
    urls: servers.map((server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`),
    takeStarts: (wanted): number[] => requests.splice(0).flatMap(({ at, tokens }) => (tokens === wanted ? at : [])),
    close(): void {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
