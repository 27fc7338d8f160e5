import { setImmediate as nextTurn } from 'node:timers/promises';
import type { LlamaContextSequence } from 'node-llama-cpp';
import { expect, it } from 'vitest';
import type { Generation } from '../protocol.ts';
import { Batcher } from './batcher.ts';

const END = 3;

/** Sequences that say 1, 2, 3 and so on, where 3 ends the text. A shape model never ends its own. */
function rig(streams: number) {
  const log: string[] = [];
  const sequences = Array.from({ length: streams }, (_, slot) => ({
    model: { isEogToken: (token: number) => token === END },
    clearHistory: async () => void log.push(`${slot} cleared`),
    evaluateWithoutGeneratingNewTokens: (tokens: number[]) => nextTurn(log.push(`${slot} read ${tokens.length}`)),
    async *evaluate(tokens: number[]) {
      log.push(`${slot} read ${tokens.length}`);
      for (let token = 1; ; token++) yield await nextTurn(token);
    },
  }));
  const passes: number[][] = [];
  const batcher = new Batcher(
    sequences as unknown as LlamaContextSequence[],
    () => Buffer.from('x'),
    (tokens) => passes.push(tokens.map(({ id }) => id)),
  );
  const generate = (id: number, length: number, request: Partial<Generation> = {}) =>
    batcher.generate(id, {
      tokens: new Array(length).fill(0),
      reasoning: 'none',
      maxTokens: 5,
      forceLength: true,
      temperature: 0,
      seed: 0,
      ...request,
    });
  return { batcher, generate, log, passes };
}

it('stops at the end of the text unless the length is forced', async () => {
  const { generate } = rig(1);
  expect(await generate(0, 4, { forceLength: false })).toMatchObject({
    finishReason: 'stop',
    outputTokens: 3,
    generation: { tokens: 2 },
  });
  expect(await generate(1, 4)).toMatchObject({ finishReason: 'length', outputTokens: 5, prompt: { tokens: 4 } });
  expect(await generate(2, 4, { maxTokens: 1 })).toMatchObject({ outputTokens: 1, generation: null });
});

it('keeps a stream generating while prompts are read in their order', async () => {
  const { generate, log, passes } = rig(3);
  await Promise.all([generate(0, 10), generate(1, 600), generate(2, 600)]);
  expect(log.slice(0, 5)).toEqual(['0 read 10', '1 read 511', '1 read 89', '2 read 422', '2 read 178']);
  expect(passes.slice(0, 4)).toEqual([[0], [0], [0, 1], [0, 1, 2]]);
});

it('drops a cancelled request in the middle of its prompt, and gives its stream to the next', async () => {
  const { batcher, generate, log } = rig(1);
  void generate(0, 4000);
  void generate(1, 20);
  const last = generate(2, 30);
  batcher.cancel(0);
  batcher.cancel(1);
  await last;
  expect(log.slice(0, 3)).toEqual(['0 read 512', '0 cleared', '0 read 30']);
});
