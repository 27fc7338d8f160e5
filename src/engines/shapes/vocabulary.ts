// A made-up SentencePiece vocabulary. That tokenizer merges neighbours whenever their join is a token,
// best score first, so a word is reached only if each of its prefixes is a token too.
import { WORDS } from '../../core/words.ts';

const SPACE = '▁';
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** GGUF's token types. */
const TYPE = { normal: 1, unknown: 2, control: 3, byte: 6 };

export const SPECIAL_IDS = { unknown: 0, bos: 1, eos: 2 };

/** ChatML, which Ollama knows by sight and so needs no Modelfile template for. */
export const CHAT_TEMPLATE =
  "{% for message in messages %}{{'<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n'}}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}";

export interface Vocabulary {
  tokens: string[];
  scores: number[];
  types: number[];
  /** Tokens from here on are whole words with a space before them. A shape model says only these. */
  firstWord: number;
}

function* letterRuns(length: number): Generator<string> {
  if (length === 0) yield '';
  else for (const start of letterRuns(length - 1)) for (const letter of LETTERS) yield start + letter;
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function* pieces(): Generator<[token: string, type: number]> {
  yield ['<unk>', TYPE.unknown];
  for (const token of ['<s>', '</s>', '<|im_start|>', '<|im_end|>']) yield [token, TYPE.control];
  for (let byte = 0; byte < 256; byte++) yield [`<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`, TYPE.byte];
  const printable = Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index));
  // The runs spell the rest of a word that has no token of its own, up to three letters at a time.
  for (const group of [[SPACE], printable, letterRuns(2), letterRuns(3)]) {
    for (const token of group) yield [token, TYPE.normal];
  }
}

/** Without end or repeat, and each after its own prefixes, so that the list can be cut anywhere. */
function* words(): Generator<string> {
  const known = new Set<string>();
  for (const word of [...WORDS, ...letterRuns(2), 'user', 'assistant', 'system']) {
    for (let length = 1; length <= word.length; length++) {
      known.add(word.slice(0, length)).add(capitalised(word.slice(0, length)));
    }
  }
  yield* known;
  for (let length = 3; ; length++) for (const run of letterRuns(length)) if (!known.has(run)) yield run;
}

/** One at a time, for a caller that only measures them. The pieces that spell any text are there whatever the size. */
export function* tokensOf(size: number): Generator<[token: string, type: number]> {
  let count = 0;
  for (const piece of pieces()) {
    count++;
    yield piece;
  }
  for (const word of words()) {
    if (count++ >= size) return;
    yield [SPACE + word, TYPE.normal];
  }
}

export function buildVocabulary(size: number): Vocabulary {
  const types = new Map(tokensOf(size));
  const firstWord = [...pieces()].length;
  const tokens = [...types.keys()];
  // Words outrank runs, so that a word grows from its space before any run can take its letters.
  const scores = tokens.map((token, id) => (id >= firstWord ? -1 : token.length - 100));
  return { tokens, scores, types: [...types.values()], firstWord };
}
