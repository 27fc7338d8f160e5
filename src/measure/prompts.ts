import { randomInt } from 'node:crypto';
import { WORDS } from '../core/words.ts';
import type { Api, Session } from '../engines/engine.ts';

/** Where output length cannot be forced, asking for a long answer is the next best thing. */
const ENDING = 'and now write a very long story about all of these words'.split(' ');
/** Enough that no two prompts start alike: four words give over 10⁹ openings. */
const MIN_WORDS = 4;

/** Deliberately unseeded: a prompt seen in an earlier run would come from the engine's cache. */
export function randomPrompt(words: number): string {
  const ending = words >= 2 * ENDING.length ? ENDING : [];
  const drawn = Array.from(
    { length: words - ending.length - 1 },
    () => WORDS[Math.floor(Math.random() * WORDS.length)],
  );
  // With no space before it a word may take several tokens, while a letter always takes one.
  const letter = String.fromCharCode(97 + randomInt(26));
  return [letter, ...drawn, ...ending].join(' ');
}

/** A written prompt behind a random number. Caches match from the start, so all of it is processed afresh. */
export function taggedPrompt(prompt: string): string {
  return `[${randomInt(1e7, 1e8)}] ${prompt}`;
}

interface Observation {
  words: number;
  tokens: number;
}

/** A chat template rarely takes more. Any further excess is put down to words of several tokens. */
const USUAL_TEMPLATE_TOKENS = 64;

/** Learns how many words make a prompt of a given token count on one engine, template and all. */
export class PromptSizer {
  readonly #seen: Observation[] = [];

  observe(words: number, tokens: number | null): void {
    // A word is at least a token, so a lower count is a cut prompt and says nothing of the tokenizer.
    if (tokens !== null && tokens >= 0.8 * words) this.#seen.push({ words, tokens });
  }

  wordsFor(tokens: number): number {
    const distance = (seen: Observation): number => Math.abs(seen.tokens - tokens);
    const nearest = this.#seen.toSorted((a, b) => distance(a) - distance(b))[0];
    const words = nearest ? nearest.words + (tokens - nearest.tokens) / this.#tokensPerWord() : tokens;
    return Math.max(MIN_WORDS, Math.round(words));
  }

  #tokensPerWord(): number {
    const byWords = this.#seen.toSorted((a, b) => a.words - b.words);
    const [low, high] = [byWords[0], byWords.at(-1)] as [Observation, Observation];
    const spread = high.words - low.words;
    const slope =
      spread >= Math.max(16, 0.1 * high.words)
        ? (high.tokens - low.tokens) / spread
        : (high.tokens - USUAL_TEMPLATE_TOKENS) / high.words;
    return Math.max(1, slope);
  }

  /** Asks the engine's tokenizer, where there is one. Otherwise only warm-ups can teach it. */
  async calibrate(session: Session, api: Api, tokens: number, signal: AbortSignal): Promise<void> {
    const count = async (words: number): Promise<number | null> => {
      const counted = await session.countTokens(randomPrompt(words), api, signal);
      this.observe(words, counted);
      return counted;
    };
    // Two short prompts first, so that a wrong guess cannot overflow the context.
    if (this.#seen.length === 0 && ((await count(24)) === null || (await count(88)) === null)) return;
    for (let tries = 0; tries < 3; tries++) {
      const words = this.wordsFor(tokens);
      const counted = await count(words);
      if (counted === null || Math.abs(counted - tokens) <= 0.005 * tokens || this.wordsFor(tokens) === words) return;
    }
  }
}
