// A token's bytes, read from the vocabulary. The library's detokenizer gives only whole strings: it
// breaks a character that spans tokens, drops a leading space and tidies spaces before punctuation.
import type { LlamaModel, Token } from 'node-llama-cpp';
import { THINK } from './reply.ts';

export type Pieces = (token: Token) => Uint8Array;

/** GGUF's token types. The others stand for no text. */
const TYPE = { normal: 1, userDefined: 4, byte: 6 };

/** GPT-2 spells printable bytes as themselves, and the rest, in order, from U+0100 on. */
const UNPRINTABLE = Array.from({ length: 256 }, (_, byte) => byte).filter(
  (byte) => byte <= 0x20 || (byte >= 0x7f && byte <= 0xa0) || byte === 0xad,
);

function byteLevel(spelling: string): Uint8Array {
  return Uint8Array.from(
    [...spelling].flatMap((character) => {
      const code = character.codePointAt(0) as number;
      return code < 256 ? code : (UNPRINTABLE[code - 256] ?? [...Buffer.from(character)]);
    }),
  );
}

/** `family` is the file's `tokenizer.ggml.model`. Null for a spelling that is not known here. */
export function pieceOf(family: string, spelling: string, type: number): Uint8Array | null {
  if (type === TYPE.userDefined || spelling === THINK.open || spelling === THINK.close) return Buffer.from(spelling);
  if (type === TYPE.byte) return /^<0x[0-9a-f]{2}>$/i.test(spelling) ? Buffer.from(spelling.slice(3, 5), 'hex') : null;
  if (type !== TYPE.normal) return new Uint8Array();
  if (family === 'gpt2') return byteLevel(spelling);
  return family === 'llama' ? Buffer.from(spelling.replaceAll('▁', ' ')) : null;
}

export function piecesOf(model: LlamaModel): Pieces {
  const { model: family, tokens, token_type: types } = model.fileInfo.metadata.tokenizer.ggml;
  // With a token before it, the detokenizer keeps a token's leading space.
  const before = model.tokenize('a');
  return (token) => {
    if (model.isEogToken(token)) return new Uint8Array();
    return (
      pieceOf(family, tokens[token] ?? '', types?.[token] ?? TYPE.normal) ??
      Buffer.from(model.detokenize([token], false, before))
    );
  };
}
