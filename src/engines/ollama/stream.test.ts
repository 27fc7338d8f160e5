import fc from 'fast-check';
import { expect, it } from 'vitest';
import { line } from '../../../test/support/fake-ollama.ts';
import { every, replay, type Timeline } from '../../../test/support/replay.ts';
import { ollamaReader } from './stream.ts';

const token = line({ message: { role: 'assistant', content: 'a' }, done: false });
const done = { done: true, done_reason: 'length', prompt_eval_count: 50, eval_count: 5 };

it("keeps Ollama's counts, and its times in milliseconds", async () => {
  const times = { load_duration: 2.5e9, prompt_eval_duration: 80e6, eval_duration: 41e6, prompt_eval_cached_count: 30 };
  expect(await replay(ollamaReader, [...every(100, 10, 5, token), [141, line({ ...done, ...times })]])).toMatchObject({
    ttft_ms: 100,
    tpot_ms: 10,
    input_tokens: 50,
    output_tokens: 5,
    cached_tokens: 30,
    engine_load_ms: 2500,
    engine_prompt_ms: 80,
    engine_prompt_tokens: 20,
    engine_generation_ms: 41,
  });
});

it('leaves absent the fields that Ollama omits', async () => {
  const record = await replay(ollamaReader, [[1, token + line({ done: true })]]);
  expect(record).toMatchObject({ status: 'ok', input_tokens: null, engine_load_ms: null, cached_tokens: null });
});

it.each([{ thinking: 't' }, { message: { content: '', thinking: 't' } }])('times thinking: %j', async (thought) => {
  const timeline: Timeline = [
    [10, line(thought)],
    [20, line({ response: 'a' })],
    [20, line(done)],
  ];
  expect(await replay(ollamaReader, timeline)).toMatchObject({ ttft_ms: 10, first_answer_ms: 20, reasoning: 't' });
});

it('reads the same reply however it is split', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.string({ minLength: 1 }), { minLength: 1 }),
      fc.integer({ min: 1, max: 60 }),
      async (texts, size) => {
        const whole = texts.map((response) => line({ response })).join('') + JSON.stringify(done);
        const pieces = whole.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
        const record = await replay(
          ollamaReader,
          pieces.map((piece, n) => [n, piece]),
        );
        expect(record).toMatchObject({ status: 'ok', output: texts.join(''), output_tokens: 5 });
      },
    ),
  );
});

it.each([
  ['an error line', token + line({ error: 'runner crashed' }), /runner crashed/],
  ['no final line', token + token, /before finishing/],
  ['half a line', `${token}{"mess`, /before finishing/],
  ['a web page', '<html>\n', /not JSON/],
])('fails on %s', async (_, text, message) => {
  expect(await replay(ollamaReader, [[1, text]])).toMatchObject({
    status: 'failed',
    error: expect.stringMatching(message),
  });
});
