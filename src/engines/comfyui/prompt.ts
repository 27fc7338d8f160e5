// Sends one prompt, and follows it until it has made an image.
import { randomUUID } from 'node:crypto';
import { PitwallError, systemCode } from '../../core/errors.ts';
import type { Graph } from '../../core/image/workflow.ts';
import { parseJson } from '../../core/json.ts';
import { withDeadline } from '../deadline.ts';
import { ask, type Endpoint } from '../http/client.ts';
import { StatusError } from '../http/errors.ts';
import { field, textAt } from '../http/json.ts';
import { failureOf, ImageFault, refusalIn } from './faults.ts';
import { withdraw } from './queue.ts';
import type { ComfySocket } from './socket.ts';
import { type Frame, Trace } from './trace.ts';

/** With a socket, history is asked only after a silence, since answering takes Python's lock from the sampler. */
const POLL_MS = { withSocket: 1000, without: 200 };

/** History can overtake the last frames, without which there are no stages. */
const STRAGGLERS_MS = 500;

/** A closed port means that ComfyUI has gone, and its queue with it. Any other failure to poll may pass. */
const MOST_REFUSALS = 5;

/** How long a cancelled job still waits to learn the id of a prompt that it has sent. */
const REPLY_GRACE_MS = 2000;

export interface Watcher {
  /** Something has happened to the prompt, or nothing for a while. */
  onChange(trace: Trace): void;
  onPreview(bytes: Buffer): void;
}

export interface Finished {
  trace: Trace;
  sentAt: number;
  doneAt: number;
}

export class Prompt {
  readonly #endpoint: Endpoint;
  readonly #socket: ComfySocket;
  readonly #watcher: Watcher;
  readonly #trace = new Trace();
  /** Older releases pass over this one, and reply with their own. */
  #id: string = randomUUID();
  /** Frames can overtake the reply that says which are ours. Null once it has come. */
  #early: Frame[] | null = [];
  #heardAt = 0;
  #wake = (): void => {};

  constructor(endpoint: Endpoint, socket: ComfySocket, watcher: Watcher) {
    this.#endpoint = endpoint;
    this.#socket = socket;
    this.#watcher = watcher;
  }

  #take(frame: Frame): void {
    if (this.#early) return void this.#early.push(frame);
    // Other people's prompts are broadcast when they have no client, and so is every interruption.
    if (textAt(frame.data, 'prompt_id') !== this.#id) return;
    this.#trace.take(frame);
    this.#heardAt = frame.at;
    this.#watcher.onChange(this.#trace);
    this.#wake();
  }

  async #submit(prompt: Graph, signal: AbortSignal): Promise<void> {
    const endpoint = this.#endpoint;
    // Newer releases make previews when asked, and these are the cheapest.
    const extra_data = { preview_method: 'latent2rgb' };
    const body = { prompt, prompt_id: this.#id, client_id: this.#socket.clientId, extra_data };
    const lingering = new AbortController();
    signal.addEventListener('abort', () => setTimeout(() => lingering.abort(signal.reason), REPLY_GRACE_MS).unref());
    const reply = await ask(endpoint, '/prompt', lingering.signal, body, { patienceMs: endpoint.timeoutMs }).catch(
      (error: unknown) => {
        throw (
          (error instanceof StatusError && error.status === 400 && refusalIn(parseJson(error.body), endpoint)) || error
        );
      },
    );
    this.#id = textAt(reply, 'prompt_id') ?? this.#id;
    const refusal = refusalIn(reply, endpoint);
    if (refusal) throw refusal;
    const early = this.#early ?? [];
    this.#early = null;
    this.#heardAt = performance.now();
    for (const frame of early) this.#take(frame);
  }

  /** Says whether the port was closed. */
  async #poll(signal: AbortSignal): Promise<boolean> {
    try {
      this.#trace.read(field(await ask(this.#endpoint, `/history/${encodeURIComponent(this.#id)}`, signal), this.#id));
      this.#watcher.onChange(this.#trace);
      return false;
    } catch (error) {
      return systemCode((error as Error).cause) === 'ECONNREFUSED';
    } finally {
      this.#heardAt = performance.now();
    }
  }

  /** Returns when the image was first known of. */
  async #follow(signal: AbortSignal): Promise<number> {
    const trace = this.#trace;
    let doneAt: number | null = null;
    signal.addEventListener('abort', () => this.#wake());
    for (let refusals = 0; refusals < MOST_REFUSALS; ) {
      signal.throwIfAborted();
      if (trace.failure) throw failureOf(trace.failure, this.#endpoint);
      if (trace.isDone) {
        doneAt ??= performance.now();
        const graceMs = trace.endedAt === null && this.#socket.isOpen ? doneAt + STRAGGLERS_MS - performance.now() : 0;
        if (graceMs <= 0) return Math.max(doneAt, trace.endedAt ?? 0);
        await this.#pause(graceMs);
        continue;
      }
      doneAt = null;
      const quietMs = this.#socket.isOpen && !trace.isComplete ? POLL_MS.withSocket : POLL_MS.without;
      const leftMs = this.#heardAt + quietMs - performance.now();
      if (leftMs <= 0) refusals = (await this.#poll(signal)) ? refusals + 1 : 0;
      else await this.#pause(leftMs);
    }
    const advice = 'Its log says why. If that just ends, the system may have killed it for want of memory.';
    throw new ImageFault('unknown', 'ComfyUI stopped while it was making an image', advice);
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = (): void => resolve(clearTimeout(timer));
    });
  }

  #late(): PitwallError {
    const { isComplete, isListedComplete, startedAt } = this.#trace;
    const wasQueued = startedAt === null && this.#socket.isOpen;
    const slow = wasQueued
      ? "The prompt never started: see what is ahead of it in ComfyUI's queue."
      : 'Raise --timeout.';
    const why =
      isComplete || (isListedComplete && !this.#socket.isOpen)
        ? 'It said that it had finished. A workflow needs a Save Image or Preview Image node.'
        : slow;
    return new PitwallError('timeout', `ComfyUI made no image within ${this.#endpoint.timeoutMs / 1000} s. ${why}`);
  }

  /** However it fails, it leaves nothing of its own in the queue. */
  async run(graph: Graph, signal: AbortSignal): Promise<Finished> {
    const trace = this.#trace;
    signal.throwIfAborted();
    this.#socket.listener = {
      onFrame: (frame): void => this.#take(frame),
      // A preview does not say whose it is.
      onPreview: (bytes): void =>
        void (trace.startedAt !== null && !trace.isComplete && this.#watcher.onPreview(bytes)),
      onClose: (): void => this.#wake(),
    };
    const sentAt = performance.now();
    try {
      const doneAt = await withDeadline(
        signal,
        this.#endpoint.timeoutMs,
        () => this.#late(),
        async (limited) => {
          await this.#submit(graph, limited);
          return this.#follow(limited);
        },
      );
      return { trace, sentAt, doneAt };
    } catch (error) {
      if (!trace.failure) await withdraw(this.#endpoint, this.#id);
      throw error;
    } finally {
      this.#socket.listener = null;
    }
  }
}
