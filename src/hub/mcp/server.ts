// The Model Context Protocol over a pair of streams. Nothing else imports the SDK.
import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { maskText } from '../../core/secrets.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { MOST_BYTES } from '../../store/views/limits.ts';
import { getLatestBenchmarks } from './benchmarks.ts';
import { fit } from './fit.ts';
import { listConfigs, listHardware, listModels } from './names.ts';
import { getOverview, INSTRUCTIONS } from './overview.ts';
import { proposeRegistryEntries } from './propose.ts';
import { querySql } from './sql.ts';
import type { Tool, Workplace } from './tool.ts';

const TOOLS = [
  getOverview,
  listHardware,
  listModels,
  listConfigs,
  getLatestBenchmarks,
  querySql,
  fit,
  proposeRegistryEntries,
];

/** What is said around an answer's rows. */
const MARGIN_BYTES = 2 ** 18;

/** For calls that were piped in just before the input ended. */
const LAST_CALLS_MS = 3000;

/** For a query's process to be killed and reaped. */
const CANCELLED_MS = 500;

async function call(
  tool: Tool,
  asked: Record<string, unknown>,
  workplace: Workplace,
  signal: AbortSignal,
): Promise<CallToolResult> {
  try {
    const answer = await tool.answer(asked, workplace, signal);
    const text = typeof answer === 'string' ? answer : JSON.stringify(answer);
    if (Buffer.byteLength(text) <= MOST_BYTES + MARGIN_BYTES) return { content: [{ type: 'text', text }] };
    throw new PitwallError('usage', `The answer is over the limit of ${MOST_BYTES / 2 ** 20} MiB. Ask about less.`);
  } catch (error) {
    const said = error instanceof PitwallError ? error.message : `Pitwall hit a bug of its own: ${messageOf(error)}.`;
    return { content: [{ type: 'text', text: maskText(said) }], isError: true };
  }
}

export interface Line {
  input: Readable;
  output: Writable;
  signal: AbortSignal;
  onProblem(problem: string): void;
}

/** Until the input ends or the signal comes. Calls that are still running are then cancelled. */
export async function serveMcp(workplace: Workplace, { input, output, signal, onProblem }: Line): Promise<void> {
  const instructions = [...workplace.caveats, INSTRUCTIONS].join('\n');
  const server = new McpServer({ name: 'pitwall', version: pitwallVersion() }, { instructions });
  const running = new Set<Promise<unknown>>();
  for (const tool of TOOLS) {
    const { name, title, description, input: inputSchema, isOpenWorld = false } = tool;
    const about = { title, description, annotations: { readOnlyHint: true, openWorldHint: isOpenWorld } };
    const handle = (asked: Record<string, unknown>, extra: { signal: AbortSignal }): Promise<CallToolResult> => {
      const answer = call(tool, asked, workplace, extra.signal).finally(() => running.delete(answer));
      running.add(answer);
      return answer;
    };
    if (inputSchema) server.registerTool(name, { ...about, inputSchema }, handle);
    else server.registerTool(name, about, (extra) => handle({}, extra));
  }
  server.server.onerror = (error): void => onProblem(messageOf(error));
  const stopped = once(signal, 'abort');
  const ended = new Promise<void>((resolve) => {
    server.server.onclose = resolve;
    input.once('end', resolve).once('error', resolve);
  });
  await server.connect(new StdioServerTransport(input, output));
  await Promise.race([ended, stopped]);

  // A call starts, and its answer is sent, a turn or two after what caused it.
  const settled = async (mostMs: number): Promise<void> => {
    await breathe();
    await Promise.race([Promise.all(running), sleep(mostMs, null, { ref: false })]);
    await breathe();
  };
  await Promise.race([settled(LAST_CALLS_MS), stopped]);
  await server.close();
  await settled(CANCELLED_MS);
}
