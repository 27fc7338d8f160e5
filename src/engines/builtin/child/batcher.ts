// Continuous batching in lock step: each pass takes one token from every generating stream, and fills up
// with prompts in their order of arrival. Left to themselves the library's sequences drift into separate
// batches, and one in the middle of a long prompt cannot be stopped.
import type { LlamaContextSequence } from 'node-llama-cpp';
import type { Chunk } from '../../engine.ts';
import type { Generation, Outcome } from '../protocol.ts';
import type { Pieces } from './pieces.ts';
import { Stream } from './stream.ts';

/** llama.cpp's own default for one pass. */
export const BATCH_TOKENS = 512;

export type OnTokens = (tokens: (Chunk & { id: number })[]) => void;

interface Job {
  id: number;
  request: Generation;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

interface Running extends Job {
  slot: number;
  stream: Stream;
  ended: boolean;
}

export class Batcher {
  readonly #sequences: LlamaContextSequence[];
  readonly #pieces: Pieces;
  readonly #onTokens: OnTokens;
  #waiting: Job[] = [];
  #running: Running[] = [];
  #busy = false;

  constructor(sequences: LlamaContextSequence[], pieces: Pieces, onTokens: OnTokens) {
    this.#sequences = sequences;
    this.#pieces = pieces;
    this.#onTokens = onTokens;
  }

  /** Never settles if it is cancelled. */
  generate(id: number, request: Generation): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ id, request, resolve, reject });
      // A stream that cannot be cleared would spoil later requests, so that failure ends the process.
      if (!this.#busy) void this.#run();
    });
  }

  cancel(id: number): void {
    this.#waiting = this.#waiting.filter((job) => job.id !== id);
    for (const job of this.#running) if (job.id === id) job.ended = true;
  }

  async #run(): Promise<void> {
    this.#busy = true;
    while (this.#running.length + this.#waiting.length > 0) {
      this.#admit();
      await this.#pass();
      const ended = this.#running.filter((job) => job.ended);
      this.#running = this.#running.filter((job) => !job.ended);
      for (const job of ended) await job.stream.clear();
    }
    this.#busy = false;
  }

  #admit(): void {
    if (this.#waiting.length === 0) return;
    const taken = new Set(this.#running.map((job) => job.slot));
    for (const [slot, sequence] of this.#sequences.entries()) {
      const job = taken.has(slot) ? undefined : this.#waiting.shift();
      if (job)
        this.#running.push({
          ...job,
          slot,
          stream: new Stream(sequence, slot, job.request, this.#pieces),
          ended: false,
        });
    }
  }

  async #pass(): Promise<void> {
    const jobs = this.#running.filter((job) => !job.ended);
    let room = BATCH_TOKENS - jobs.filter((job) => job.stream.promptLeft === 0).length;
    const steps = jobs.map(async (job) => {
      const share = Math.min(room, job.stream.promptLeft);
      room -= share;
      try {
        const chunk = await job.stream.step(share);
        return chunk ? [{ id: job.id, ...chunk }] : [];
      } catch (error) {
        job.ended = true;
        job.reject(error);
        return [];
      }
    });
    const tokens = (await Promise.all(steps)).flat();
    if (tokens.length > 0) this.#onTokens(tokens);
    for (const job of jobs) {
      if (job.stream.outcome === null) continue;
      job.ended = true;
      job.resolve(job.stream.outcome);
    }
  }
}
