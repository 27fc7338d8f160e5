import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Session } from '../engines/engine.ts';
import { PromptSizer, randomPrompt, taggedPrompt } from './prompts.ts';

it('has the number of words asked for', () => {
  fc.assert(
    fc.property(fc.integer({ min: 4, max: 3000 }), (words) => {
      expect(randomPrompt(words).split(' ')).toHaveLength(words);
    }),
  );
});

it('varies the start of every prompt', () => {
  const starts = (make: () => string, length: number) =>
    new Set(Array.from({ length: 50 }, () => make().slice(0, length)));
  expect(starts(() => randomPrompt(64), 30).size).toBe(50);
  expect(starts(() => taggedPrompt('The same prompt'), 10).size).toBe(50);
});

it('reaches a length under any template and tokenizer, without a probe far past it', async () => {
  const cases = fc.tuple(fc.nat(300), fc.double({ min: 1, max: 5, noNaN: true }), fc.integer({ min: 512, max: 8192 }));
  await fc.assert(
    fc.asyncProperty(cases, async ([template, perWord, target]) => {
      const tokensOf = (words: number) => template + Math.round(perWord * words);
      const probes: number[] = [];
      const countTokens = async (text: string) => probes[probes.push(tokensOf(text.split(' ').length)) - 1];
      const sizer = new PromptSizer();
      await sizer.calibrate({ countTokens } as unknown as Session, 'chat', target, new AbortController().signal);
      expect(Math.abs(tokensOf(sizer.wordsFor(target)) - target)).toBeLessThanOrEqual(Math.max(3, 0.005 * target));
      expect(Math.max(...probes)).toBeLessThan(Math.max(800, 1.03 * target));
    }),
    { numRuns: 60 },
  );
});

it('learns a template from one warm-up, and nothing from a prompt that was cut', () => {
  const sizer = new PromptSizer();
  sizer.observe(1000, 500);
  expect(sizer.wordsFor(1000)).toBe(1000);
  sizer.observe(1000, 1030);
  expect(sizer.wordsFor(1000)).toBe(970);
});
