// The replies to one revision of the store, within a number of bytes.
import { type KeptReply, lengthOf } from './kept-reply.ts';

/** An entry's objects and headers, so that many tiny replies are bounded too. */
const OVERHEAD_BYTES = 1024;

const bytesOf = (key: string, { blocks }: KeptReply): number => OVERHEAD_BYTES + 2 * key.length + lengthOf(blocks);

export class Replies {
  readonly #mostBytes: number;
  #revision: string | null = null;
  #bytes = 0;
  /** The least recently used first. */
  readonly #kept = new Map<string, KeptReply>();
  readonly #pending = new Map<string, Promise<KeptReply>>();

  constructor(mostBytes: number) {
    this.#mostBytes = mostBytes;
  }

  find(revision: string, key: string): KeptReply | undefined {
    if (revision !== this.#revision) this.clear();
    this.#revision = revision;
    const kept = this.#kept.get(key);
    this.#kept.delete(key);
    if (kept) this.#kept.set(key, kept);
    return kept;
  }

  /**
   * `revision` must have been read before `compute` begins. A write that lands meanwhile then changes it for every later
   * request, which neither joins this one nor finds its reply.
   */
  async answer(revision: string, key: string, compute: () => Promise<KeptReply>): Promise<KeptReply> {
    const known = this.find(revision, key) ?? this.#pending.get(key);
    if (known) return known;
    const pending = compute();
    this.#pending.set(key, pending);
    const isCurrent = (): boolean => this.#pending.get(key) === pending;
    try {
      const reply = await pending;
      if (isCurrent() && reply.status === 200) this.#keep(key, reply);
      return reply;
    } finally {
      if (isCurrent()) this.#pending.delete(key);
    }
  }

  /** Gives how many replies there were. Those being computed are not kept either. */
  clear(): number {
    const { size } = this.#kept;
    this.#kept.clear();
    this.#pending.clear();
    this.#bytes = 0;
    return size;
  }

  #keep(key: string, reply: KeptReply): void {
    if (bytesOf(key, reply) > this.#mostBytes) return;
    this.#kept.set(key, reply);
    this.#bytes += bytesOf(key, reply);
    for (const [oldKey, old] of this.#kept) {
      if (this.#bytes <= this.#mostBytes) return;
      this.#kept.delete(oldKey);
      this.#bytes -= bytesOf(oldKey, old);
    }
  }
}
