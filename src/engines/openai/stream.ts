import { createParser } from 'eventsource-parser';
import { PitwallError } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import { oneLine } from '../../core/text.ts';
import type { Chunk, Completion, StreamListener, Timing } from '../engine.ts';
import type { Reader } from '../http/client.ts';
import { MESSAGE_LIMIT, streamError, tooLongError, unfinishedError } from '../http/errors.ts';
import { field, listAt, numberAt, textAt } from '../http/json.ts';
import type { Template } from '../http/repeats.ts';
import { templateOf } from './template.ts';

function chunkOf(choice: unknown): Chunk | null {
  const delta = field(choice, 'delta');
  const text = textAt(delta, 'content') ?? textAt(choice, 'text') ?? '';
  const reasoning = textAt(delta, 'reasoning') ?? textAt(delta, 'reasoning_content') ?? '';
  return text || reasoning || listAt(delta, 'tool_calls')?.length ? { text, reasoning } : null;
}

function timingOf(timings: unknown, phase: 'prompt' | 'predicted'): Timing | null {
  const [ms, tokens] = [numberAt(timings, `${phase}_ms`), numberAt(timings, `${phase}_n`)];
  return ms && tokens ? { ms, tokens } : null;
}

function completionOf(finishedAt: number, finishReason: string, usage: unknown, timings: unknown): Completion {
  const prompt = timingOf(timings, 'prompt');
  const generation = timingOf(timings, 'predicted');
  const cachedTokens = numberAt(field(usage, 'prompt_tokens_details'), 'cached_tokens') ?? numberAt(timings, 'cache_n');
  return {
    finishedAt,
    finishReason,
    // A zero is a placeholder: no request that produced text had no tokens.
    inputTokens: numberAt(usage, 'prompt_tokens') || (prompt && prompt.tokens + (cachedTokens ?? 0)),
    outputTokens: numberAt(usage, 'completion_tokens') || (generation?.tokens ?? null),
    cachedTokens,
    loadMs: null,
    prompt,
    generation,
  };
}

/** Reads the server-sent events of a chat or a text completion. */
export function openAiReader(
  address: string,
  onChunk: StreamListener['onChunk'],
  limit = MESSAGE_LIMIT,
  onChunks?: StreamListener['onChunks'],
): Reader<Completion> {
  let now = 0;
  let opening = '';
  let events = 0;
  let done = false;
  let reasoned = false;
  let finish: { at: number; reason: string } | null = null;
  let usage: unknown;
  let timings: unknown;
  let latest: Chunk | null = null;
  let isBetweenEvents = true;
  let endedOnCr = false;
  /** The last text that was read, when that was one whole event. */
  let lastEvent: string | null = null;

  function take(data: string, name: string | undefined): void {
    if (done || data.trim() === '') return;
    events += 1;
    done = data.trim() === '[DONE]';
    if (done) return;
    const message = parseJson(data);
    if (name === 'error' || field(message, 'error') || field(message, 'object') === 'error') {
      throw streamError(address, message ?? data);
    }
    if (message === undefined) throw streamError(address, `it sent an event that is not JSON (${oneLine(data, 80)})`);

    // Usage may come on any chunk, with or without choices, and as a running total: the last real one stands.
    const counts = field(message, 'usage');
    if (numberAt(counts, 'completion_tokens') || numberAt(counts, 'prompt_tokens')) usage = counts;
    timings = field(message, 'timings') ?? timings;
    const choice = field(field(message, 'choices'), 0);
    latest = chunkOf(choice);
    if (latest) onChunk(latest, now);
    reasoned ||= Boolean(latest?.reasoning);
    const reason = textAt(choice, 'finish_reason');
    if (reason === 'abort' || reason === 'error') throw streamError(address, `it ended the reply with "${reason}"`);
    if (reason) finish ??= { at: now, reason };
  }

  const parser = createParser({
    maxBufferSize: limit,
    onEvent: ({ data, event }): void => take(data, event),
    onError: (error): void => {
      if (error.type === 'max-buffer-size-exceeded') throw tooLongError(address, limit);
      // Older builds of llama.cpp report a failure on an `error:` line.
      if (error.field === 'error') throw streamError(address, parseJson(error.value ?? '') ?? error.value);
    },
  });

  function read(text: string, at: number): boolean {
    now = at;
    const [eventsBefore, startsEvent] = [events, isBetweenEvents];
    const unmarked = opening === '' ? text.replace(/^\uFEFF/, '') : text;
    // The parser would hold an event back until it saw whether a last CR had an LF after it.
    const lines = (endedOnCr ? unmarked.replace(/^\n/, '') : unmarked).replace(/\r\n?/g, '\n');
    endedOnCr = text === '' ? endedOnCr : text.endsWith('\r');
    if (events === 0 && opening.length < 2000) opening += text;
    parser.feed(lines);
    isBetweenEvents = lines.endsWith('\n\n');
    lastEvent = startsEvent && isBetweenEvents && events === eventsBefore + 1 ? text : null;
    return done;
  }

  return {
    read,
    repeats: onChunks && {
      template(): Template | null {
        const hasOneToken = latest !== null && !latest.text !== !latest.reasoning;
        if (lastEvent === null || done || finish || !hasOneToken) return null;
        return templateOf(lastEvent, latest?.text || latest?.reasoning || '');
      },
      take: (text, times): void =>
        onChunks(latest?.text ? { text, reasoning: '' } : { text: '', reasoning: text }, times),
    },
    end(): Completion {
      // Some servers leave out the blank line after their last event.
      if (!done) parser.feed('\n\n');
      const hiddenTokens = reasoned
        ? 0
        : (numberAt(field(usage, 'completion_tokens_details'), 'reasoning_tokens') ?? 0);
      if (finish) return { ...completionOf(finish.at, finish.reason, usage, timings), hiddenTokens };
      if (events > 0 || /^\s*(:|$)/.test(opening)) throw unfinishedError(address);
      if (field(parseJson(opening), 'error')) throw streamError(address, parseJson(opening));
      throw new PitwallError(
        'engine',
        `${address} did not stream its reply, so it cannot be timed. It began: ${oneLine(opening, 80)}. ` +
          'Check that the address is an inference engine with streaming on.',
      );
    },
  };
}
