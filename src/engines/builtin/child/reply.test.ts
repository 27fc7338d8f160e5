import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Prompt } from '../protocol.ts';
import { pieceOf } from './pieces.ts';
import { Reply } from './reply.ts';

/** Feeds `whole` in pieces of the given byte lengths, over and over. */
function read(whole: string, mode: Prompt['reasoning'], lengths: number[]) {
  const bytes = Buffer.from(whole);
  const reply = new Reply(mode);
  const sum = { text: '', reasoning: '' };
  for (let at = 0, index = 0; at < bytes.length; index++) {
    const end = at + (lengths[index % lengths.length] as number);
    const chunk = reply.add(bytes.subarray(at, end), end >= bytes.length);
    sum.text += chunk.text;
    sum.reasoning += chunk.reasoning;
    at = end;
  }
  return sum;
}

const cuts = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1 });

it('keeps any text whole however its bytes are cut', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), cuts, (text, lengths) => {
      expect(read(text, 'none', lengths)).toEqual({ text, reasoning: '' });
    }),
  );
});

it.each<[string, Prompt['reasoning'], string, string]>([
  ['<think>a < b 🏎</think> So.', 'possible', 'a < b 🏎', ' So.'],
  ['begun</think>done</think>', 'open', 'begun', 'done</think>'],
  ['cut off </thi', 'open', 'cut off </thi', ''],
  [' <thing> and <think>', 'possible', '', ' <thing> and <think>'],
  ['<thi', 'possible', '', '<thi'],
  ['<think>raw</think>', 'none', '', '<think>raw</think>'],
])('splits %j when reasoning is %s', (whole, mode, reasoning, text) => {
  fc.assert(fc.property(cuts, (lengths) => void expect(read(whole, mode, lengths)).toEqual({ text, reasoning })));
});

it.each<[string, string, number, string]>([
  ['llama', '▁.', 1, '202e'],
  ['llama', '<0xE6>', 6, 'e6'],
  ['gpt2', 'Ġ.Ċ', 1, '202e0a'],
  ['gpt2', 'ðŁı', 1, 'f09f8f'],
  ['gpt2', 'Ń', 1, 'ad'],
  ['gpt2', 'é', 4, 'c3a9'],
  ['gpt2', '<|im_start|>', 3, ''],
])('reads the %s token %s', (family, spelling, type, hex) => {
  expect(Buffer.from(pieceOf(family, spelling, type) as Uint8Array).toString('hex')).toBe(hex);
});
