import { expect, it } from 'vitest';
import { promptOf, startOpenAi } from '../../test/support/fake-openai.ts';
import { deadAddress } from '../../test/support/fake-server.ts';
import { race } from '../../test/support/jobs.ts';

it('measures the repeats and not the warm-ups, each behind a start of its own', async () => {
  const engine = await startOpenAi();
  const { metrics, records } = await race(engine.url, { prompt: 'Tell me a story', warmup: 2, repeat: 3 });
  const prompts = engine.generations.map(promptOf);
  expect(metrics.completed).toBe(3);
  expect(records.map((record) => record.repeat)).toEqual([0, 1, 2]);
  expect(prompts).toEqual(Array(5).fill(expect.stringMatching(/^\[\d{8}\] Tell me a story$/)));
  expect(new Set(prompts).size).toBe(5);
  expect(engine.generations[0]?.body).not.toHaveProperty('ignore_eos');
});

it("streams the text, and ends each request on the engine's count", async () => {
  const engine = await startOpenAi({ tokens: ['a', 'b'], tpotMs: 60 });
  const texts = (await race(engine.url, { repeat: 1, warmup: 0 })).events.filter((event) => event.type === 'text');
  expect(texts.map((event) => event.text).join('')).toBe('ababa');
  expect(texts[0]?.tokens_exact).toBe(false);
  expect(texts.at(-1)).toMatchObject({ tokens: 5, tokens_exact: true });
});

it('gives a result at each prompt length', async () => {
  const { results } = await race((await startOpenAi()).url, { isl: [512, 32], repeat: 1 });
  expect(results.map(({ isl, metrics }) => [isl, metrics.mean_input_tokens])).toEqual([
    [32, 32],
    [512, 512],
  ]);
  expect(new Set(results.map((result) => result.id)).size).toBe(2);
});

it('lets lanes on one machine take turns, whatever they call it', async () => {
  const engine = await startOpenAi({ models: ['a', 'b'] });
  const lanes = [
    { engine: engine.url, model: 'a' },
    { engine: `http://localhost:${engine.port}`, model: 'b' },
  ];
  await race('', { lanes, repeat: 2 });
  expect(engine.generations.map(({ body }) => body.model).join('')).toBe('aaabbb');
});

it('goes on when one lane fails', async () => {
  const lanes = [await deadAddress(), (await startOpenAi()).url].map((engine) => ({ engine, model: 'fake' }));
  expect((await race('', { lanes })).results.map((result) => result.status)).toEqual(['failed', 'ok']);
});
