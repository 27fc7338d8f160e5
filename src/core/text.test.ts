import fc from 'fast-check';
import { expect, it } from 'vitest';
import { oneLine, safeJson, visible } from './text.ts';

const anyText = fc.string({ unit: fc.integer({ min: 0, max: 0xa5 }).map((code) => String.fromCharCode(code)) });
const CONTROL = /(?![\n\t])\p{Cc}/u;

it('spells out escapes', () => {
  expect(visible('\x1b[2Jhi\r\n\x9b\u202e<b>')).toBe('\\x1b[2Jhi\n\\x9b\\u202e<b>');
});

it('lets no control character through, and keeps JSON exact', () => {
  fc.assert(
    fc.property(anyText, (text) => {
      expect(visible(text) + safeJson(text)).not.toMatch(CONTROL);
      expect(oneLine(text)).not.toMatch(/\p{Cc}/u);
      expect(JSON.parse(safeJson(text))).toBe(text);
    }),
  );
});

it('shortens a line between characters', () => {
  expect(oneLine('😀😀😀😀😀', 3)).toBe('😀😀…');
});
