import type { LlamaContextSequence, SequenceEvaluateOptions, Token } from 'node-llama-cpp';
import type { Chunk } from '../../engine.ts';
import type { Generation, Outcome } from '../protocol.ts';
import type { Pieces } from './pieces.ts';
import { Reply } from './reply.ts';

/** llama-server's defaults. There is no repeat penalty. */
const SAMPLING = { topK: 40, topP: 0.95, minP: 0.05 };

/** One request on one of the context's sequences, moved on a pass at a time. */
export class Stream {
  outcome: Outcome | null = null;
  readonly #sequence: LlamaContextSequence;
  readonly #request: Generation;
  readonly #pieces: Pieces;
  readonly #options: SequenceEvaluateOptions;
  readonly #reply: Reply;
  #tokens: AsyncGenerator<Token, void, void> | undefined;
  #read = 0;
  #written = 0;
  #startedAt = 0;
  #firstAt = 0;

  constructor(sequence: LlamaContextSequence, slot: number, request: Generation, pieces: Pieces) {
    this.#sequence = sequence;
    this.#request = request;
    this.#pieces = pieces;
    this.#reply = new Reply(request.reasoning);
    const { temperature, seed } = request;
    // The priority is the only thing that tells the batch's sorter which stream an item belongs to.
    this.#options = { ...SAMPLING, temperature, seed, yieldEogToken: true, evaluationPriority: slot as 1 };
  }

  get promptLeft(): number {
    return this.#request.tokens.length - this.#read;
  }

  /** Reads `share` more tokens of the prompt. From the prompt's end on, each step gives a token. */
  async step(share: number): Promise<Chunk | null> {
    if (this.#tokens === undefined) {
      if (share === 0) return null;
      if (this.#read === 0) this.#startedAt = performance.now();
      const part = this.#request.tokens.slice(this.#read, this.#read + share) as Token[];
      this.#read += share;
      if (this.promptLeft > 0) {
        await this.#sequence.evaluateWithoutGeneratingNewTokens(part, this.#options);
        return null;
      }
      this.#tokens = this.#sequence.evaluate(part, this.#options);
    }
    const next = await this.#tokens.next();
    if (next.done) throw new Error('llama.cpp sampled no token');
    return this.#accept(next.value, performance.now());
  }

  /** Empties the sequence, so that no later request finds its prompt there. */
  async clear(): Promise<void> {
    await this.#tokens?.return();
    await this.#sequence.clearHistory();
  }

  /** The end-of-text token took a pass like any other, and counts, as it does on llama-server and vLLM. */
  #accept(token: Token, at: number): Chunk {
    const { tokens, maxTokens, forceLength } = this.#request;
    if (++this.#written === 1) this.#firstAt = at;
    const stopped = !forceLength && this.#sequence.model.isEogToken(token);
    if (stopped || this.#written >= maxTokens) {
      this.outcome = {
        finishReason: stopped ? 'stop' : 'length',
        outputTokens: this.#written,
        prompt: { ms: this.#firstAt - this.#startedAt, tokens: tokens.length },
        // The first token comes out of the prompt's last pass.
        generation: this.#written > 1 ? { ms: at - this.#firstAt, tokens: this.#written - 1 } : null,
      };
    }
    return this.#reply.add(this.#pieces(token), this.outcome !== null);
  }
}
