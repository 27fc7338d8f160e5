import { PitwallError } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import { oneLine } from '../../core/text.ts';
import type { Completion, StreamListener, Timing } from '../engine.ts';
import type { Reader } from '../http/client.ts';
import { MESSAGE_LIMIT, streamError, tooLongError, unfinishedError } from '../http/errors.ts';
import { field, listAt, numberAt, textAt } from '../http/json.ts';

/** Ollama gives up after about this many tokens in a row that are the same but for white space. */
const REPEAT_LIMIT = 30;

function repeatError(address: string): PitwallError {
  return new PitwallError(
    'engine',
    `${address} gave up on a reply because the model kept repeating one token, which made-up prompts can provoke. ` +
      'Raise --temperature, or use real prompts.',
  );
}

function millisecondsAt(line: unknown, key: string): number | null {
  const nanoseconds = numberAt(line, key);
  return nanoseconds ? nanoseconds / 1e6 : null;
}

function timingOf(ms: number | null, tokens: number | null): Timing | null {
  return ms && tokens ? { ms, tokens } : null;
}

function completionOf(line: unknown, at: number): Completion {
  const inputTokens = numberAt(line, 'prompt_eval_count') || null;
  const outputTokens = numberAt(line, 'eval_count') || null;
  const cachedTokens = numberAt(line, 'prompt_eval_cached_count');
  return {
    finishedAt: at,
    finishReason: textAt(line, 'done_reason'),
    inputTokens,
    outputTokens,
    cachedTokens,
    loadMs: millisecondsAt(line, 'load_duration'),
    // The count includes cached tokens, while the duration covers only fresh work.
    prompt: timingOf(millisecondsAt(line, 'prompt_eval_duration'), inputTokens && inputTokens - (cachedTokens ?? 0)),
    generation: timingOf(millisecondsAt(line, 'eval_duration'), outputTokens),
  };
}

/** Reads the newline-delimited JSON of `/api/chat` or `/api/generate`. */
export function ollamaReader(
  address: string,
  onChunk: StreamListener['onChunk'],
  limit = MESSAGE_LIMIT,
): Reader<Completion> {
  let pending = '';
  let now = 0;
  let lastToken = '';
  let inARow = 0;
  let completion: Completion | null = null;

  function take(written: string): void {
    if (completion || written.trim() === '') return;
    const line = parseJson(written);
    if (line === undefined) throw streamError(address, `it sent a line that is not JSON (${oneLine(written, 80)})`);
    if (textAt(line, 'error')?.includes('token repeat limit')) throw repeatError(address);
    if (field(line, 'error')) throw streamError(address, line);
    const message = field(line, 'message');
    const text = textAt(message, 'content') ?? textAt(line, 'response') ?? '';
    const reasoning = textAt(message, 'thinking') ?? textAt(line, 'thinking') ?? '';
    if (text || reasoning || listAt(message, 'tool_calls')?.length) onChunk({ text, reasoning }, now);
    const token = (text || reasoning).trim();
    inARow = token === lastToken ? inARow + 1 : 1;
    lastToken = token;
    if (field(line, 'done') === true) completion = completionOf(line, now);
  }

  return {
    read(text: string, at: number): boolean {
      now = at;
      const lines = text.split('\n');
      lines[0] = pending + lines[0];
      pending = lines.pop() as string;
      if (pending.length > limit) throw tooLongError(address, limit);
      for (const line of lines) take(line);
      return completion !== null;
    },
    end(): Completion {
      if (parseJson(pending) !== undefined) take(pending);
      // Most versions then just close the stream, as if they had died.
      if (completion === null) throw inARow >= REPEAT_LIMIT ? repeatError(address) : unfinishedError(address);
      return completion;
    },
  };
}
