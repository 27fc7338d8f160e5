import { type Call, startServer, type Tls } from './fake-server.ts';

export const sse = (value: unknown) => `data: ${typeof value === 'string' ? value : JSON.stringify(value)}\n\n`;
export const delta = (fields: object) => sse({ choices: [{ index: 0, delta: fields, finish_reason: null }] });
export const finish = (reason = 'length') => sse({ choices: [{ index: 0, delta: {}, finish_reason: reason }] });
export const usage = (input: number, output: number) =>
  sse({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } });
export const DONE = sse('[DONE]');

export const promptOf = ({ body }: Call): string => body.prompt ?? body.messages[0].content;
export const wordsIn = (text: string) => text.split(/\s+/).filter(Boolean).length;

/** What to write, and how many milliseconds after the request arrived. */
export type Script = [ms: number, data: string | Buffer][];

export async function play(call: Call, script: Script) {
  call.response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const [ms, data] of script) {
    await call.at(ms);
    if (call.response.destroyed) return;
    call.response.write(data);
  }
  call.response.end();
}

export interface FakeOpenAi {
  models?: string[];
  owner?: string;
  ttftMs?: number;
  tpotMs?: number;
  /** The text of each token, repeated as needed. */
  tokens?: string[];
  apiKey?: string;
  tls?: Tls;
  /** Answers generation request number `index` instead. Return 'default' to leave it to the fake. */
  reply?(call: Call, index: number): unknown;
  /** Other routes, by path. */
  routes?: Record<string, (call: Call) => unknown>;
}

/** An OpenAI-compatible server with a known clock, which counts a word as a token. */
export async function startOpenAi(options: FakeOpenAi = {}) {
  const { models = ['fake'], owner = 'tests', ttftMs = 10, tpotMs = 2, tokens = ['word '], apiKey } = options;
  const generations: Call[] = [];
  const load = { open: 0, peak: 0 };

  function stream(call: Call) {
    const count: number = call.body.max_tokens;
    const token = (text: string) => (call.body.messages ? delta({ content: text }) : sse({ choices: [{ text }] }));
    const script: Script = Array.from({ length: count }, (_, n) => [
      ttftMs + n * tpotMs,
      token(tokens[n % tokens.length] as string),
    ]);
    return play(call, [...script, [0, finish() + usage(wordsIn(promptOf(call)), count) + DONE]]);
  }

  const server = await startServer(async (call) => {
    const sent = call.headers.authorization;
    if (apiKey && sent !== `Bearer ${apiKey}`) return call.json({ error: { message: `Incorrect key: ${sent}` } }, 401);
    const route = options.routes?.[call.path];
    if (route) return route(call);
    if (call.path === '/v1/models') return call.json({ data: models.map((id) => ({ id, owned_by: owner })) });
    if (!/^\/v1\/(chat\/)?completions$/.test(call.path)) return call.json({ error: { message: 'Not found' } }, 404);
    if (!models.includes(call.body.model)) {
      return call.json({ error: { message: `The model \`${call.body.model}\` does not exist.` } }, 404);
    }
    load.peak = Math.max(load.peak, ++load.open);
    call.response.once('close', () => load.open--);
    const index = generations.push(call) - 1;
    if (!options.reply || (await options.reply(call, index)) === 'default') await stream(call);
  }, options.tls);
  return { ...server, generations, load };
}
