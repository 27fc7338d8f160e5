import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const TOKEN_MS = 10;

export interface NumberingEngine {
  url: string;
  /** The text of each reply that it has begun, in order. No two are alike. */
  served: string[];
  close(): void;
}

const event = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;

/** An OpenAI-compatible server whose every reply is its own number, said once for each token. */
export async function startNumberingEngine(): Promise<NumberingEngine> {
  const served: string[] = [];
  let replies = 0;
  const server = createServer({ keepAliveTimeout: 600_000 }, async (request, response) => {
    // Its client may be killed in the middle of the request.
    const body = await request.toArray().catch(() => null);
    if (request.url === '/v1/models') return response.end(JSON.stringify({ data: [{ id: 'numbering' }] }));
    if (request.url !== '/v1/chat/completions' || !body) return response.writeHead(404).end('{}');
    const { max_tokens: tokens, messages } = JSON.parse(Buffer.concat(body).toString());
    const content = `${++replies} `;
    served.push(content.repeat(tokens));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (let sent = 0; sent < tokens && !response.destroyed; sent++) {
      await sleep(TOKEN_MS);
      response.write(event({ choices: [{ delta: { content } }] }));
    }
    const usage = { prompt_tokens: messages[0].content.trim().split(/\s+/).length, completion_tokens: tokens };
    response.end(`${event({ choices: [{ delta: {}, finish_reason: 'length' }], usage })}data: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    served,
    close: (): void => server.close().closeAllConnections(),
  };
}
