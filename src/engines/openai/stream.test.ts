import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DONE, delta, finish, sse, usage } from '../../../test/support/fake-openai.ts';
import { every, replay, type Timeline } from '../../../test/support/replay.ts';
import { openAiReader } from './stream.ts';

const token = delta({ content: 'a' });
const read = (...pieces: string[]) =>
  replay(
    openAiReader,
    pieces.map((piece, n): Timeline[0] => [10 * (n + 1), piece]),
  );

it('reads the same reply however it is split, and in any spelling of an event', async () => {
  const spellings = [
    (text: string) => text,
    (text: string) => text.replaceAll('\n', '\r\n'),
    (text: string) => text.replaceAll('data: ', 'data:'),
    (text: string) => text.replaceAll('data: {', ': ping\ndata: {\ndata: '),
    (text: string) => text.trimEnd(),
  ];
  const words = fc.array(fc.stringMatching(/^[a-z "\\\n€]{1,5}$/), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(words, fc.constantFrom(...spellings), fc.array(fc.nat(900)), async (texts, spell, cuts) => {
      const whole = spell(texts.map((content) => delta({ content })).join('') + finish() + usage(7, 40) + DONE);
      const edges = [0, ...cuts.sort((a, b) => a - b), whole.length + 900];
      const record = await read(...edges.slice(1).map((end, n) => whole.slice(edges[n], end)));
      expect(record).toMatchObject({ status: 'ok', output: texts.join(''), input_tokens: 7, output_tokens: 40 });
    }),
  );
});

describe('counts', () => {
  const counted = (input: number, output: number) =>
    sse({ choices: [{ text: 'a' }], usage: { prompt_tokens: input, completion_tokens: output } });

  it('keeps the last of running totals, and ignores zeroed placeholders', async () => {
    expect(await read(counted(0, 0), counted(9, 2), counted(9, 3), finish(), DONE)).toMatchObject({ output_tokens: 3 });
    expect(await read(counted(0, 0), finish(), DONE)).toMatchObject({ output_tokens: null, tokens_estimated: true });
  });

  it("uses the engine's count when a chunk holds several tokens", async () => {
    const record = await replay(openAiReader, [
      [100, token],
      ...every(140, 40, 5, token),
      [300, finish() + usage(9, 21)],
    ]);
    expect(record).toMatchObject({ output_tokens: 21, tpot_ms: 10 });
  });

  it('never counts chunks', async () => {
    expect(await read(token, token, token, finish(), DONE)).toMatchObject({
      status: 'ok',
      output_tokens: null,
      tpot_ms: null,
    });
  });

  it('gives no speed for a reply that came in one piece', async () => {
    expect(await read(token + token + token, finish() + usage(9, 30))).toMatchObject({
      output_tokens: 30,
      tpot_ms: null,
    });
  });

  it('gives no speed for a reply that a proxy let through in two', async () => {
    expect(await read(token.repeat(5), token.repeat(59) + finish() + usage(9, 64))).toMatchObject({ tpot_ms: null });
  });

  it.each([
    ['never streamed', 20, 44],
    ['streamed as ordinary text', 64, 0],
  ])('times the tokens that came, when reasoning was %s', async (_, chunks, hidden_tokens) => {
    const counts = sse({ usage: { completion_tokens: 64, completion_tokens_details: { reasoning_tokens: 44 } } });
    const record = await replay(openAiReader, [...every(500, 10, chunks, token), [2000, finish() + counts]]);
    expect(record).toMatchObject({ output_tokens: 64, hidden_tokens, tpot_ms: 10 });
  });

  it("reads llama.cpp's timings, whose prompt count leaves out the cache", async () => {
    const timings = { cache_n: 6, prompt_n: 4, prompt_ms: 8, predicted_n: 2, predicted_ms: 5 };
    expect(await read(token, token, sse({ choices: [{ finish_reason: 'length' }], timings }))).toMatchObject({
      input_tokens: 10,
      cached_tokens: 6,
      output_tokens: 2,
      engine_prompt_tokens: 4,
      engine_prompt_ms: 8,
      engine_generation_ms: 5,
    });
  });
});

it('starts the clock at a tool call', async () => {
  const record = await read(delta({ role: 'assistant' }), delta({ tool_calls: [{ index: 0 }] }), finish('tool_calls'));
  expect(record).toMatchObject({ status: 'ok', ttft_ms: 20, first_answer_ms: null });
});

it.each([
  ['an error object', [token, sse({ error: { message: 'out of memory' } }), DONE], /out of memory/],
  ["vLLM's older error", [sse({ object: 'error', message: 'out of memory' }), DONE], /out of memory/],
  ["llama.cpp's error line", [token, 'error: {"message":"out of memory"}\n\n', DONE], /out of memory/],
  ['an error event', ['event: error\ndata: out of memory\n\n'], /out of memory/],
  ['an error after the finish', [token, finish(), sse({ error: 'out of memory' })], /out of memory/],
  ['an aborted reply', [token, finish('abort'), DONE], /"abort"/],
  ['[DONE] with no finish reason', [token, DONE], /before finishing/],
  ['an empty reply', [''], /before finishing/],
  ['an event that is not JSON', [token, 'data: {"choi\n\n'], /not JSON/],
  ['a reply with no text', [finish('stop'), usage(9, 1), DONE], /without any text/],
  ['a reply that is not a stream', ['{"choices":[{"message":{"content":"hi"}}]}'], /did not stream/],
  ['an error that is not a stream', ['{"error":"out of memory"}'], /out of memory/],
  ['a line with no end', [`data: ${'a'.repeat(2 ** 24)}`], /over 16 MiB/],
])('fails on %s', async (_, pieces, message) => {
  expect(await read(...pieces)).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(message),
    e2el_ms: null,
  });
});
