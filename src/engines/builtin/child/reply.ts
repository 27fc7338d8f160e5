import type { Chunk } from '../../engine.ts';
import type { Prompt } from '../protocol.ts';

export const THINK = { open: '<think>', close: '</think>' };

/** How much of the end of `text` could be the start of `marker`. */
function partialMarker(text: string, marker: string): number {
  let length = Math.min(text.length, marker.length - 1);
  while (length > 0 && !text.endsWith(marker.slice(0, length))) length--;
  return length;
}

/** Turns tokens' bytes into text and reasoning. A character or marker that spans tokens comes with its last. */
export class Reply {
  readonly #decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  #state: Prompt['reasoning'];
  #held = '';

  constructor(reasoning: Prompt['reasoning']) {
    this.#state = reasoning;
  }

  add(bytes: Uint8Array, last: boolean): Chunk {
    // Never flushed: a character cut off by the token limit is dropped rather than shown broken.
    let text = this.#held + this.#decoder.decode(bytes, { stream: true });
    this.#held = '';
    if (this.#state === 'possible') {
      const start = text.trimStart();
      if (start.startsWith(THINK.open)) {
        this.#state = 'open';
        text = start.slice(THINK.open.length);
      } else if (!THINK.open.startsWith(start)) this.#state = 'none';
      else if (!last) [text, this.#held] = [text.slice(0, text.length - start.length), start];
    }
    if (this.#state !== 'open') return { text, reasoning: '' };
    const end = text.indexOf(THINK.close);
    if (end >= 0) {
      this.#state = 'none';
      return { text: text.slice(end + THINK.close.length), reasoning: text.slice(0, end) };
    }
    const sure = text.length - (last ? 0 : partialMarker(text, THINK.close));
    this.#held = text.slice(sure);
    return { text: '', reasoning: text.slice(0, sure) };
  }
}
