// Calls and messages in both directions over one wire.
import { z } from 'zod';
import { type ErrorCode, messageOf, PitwallError } from '../../core/errors.ts';
import type { Method, Topic } from '../../core/fleet/method.ts';
import { type Caller, type CallOptions, checked, type Dispatch, UNHEARD } from './caller.ts';
import type { Wire } from './wire.ts';

const id = z.number();
const name = z.string().max(100);
const data = z.unknown().optional();
const code = z.string().max(40);
const message = z.string().transform((text) => structuredClone(text.slice(0, 4000)));

const frameSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), id, name, data }),
  z.object({ type: z.literal('tell'), name, data }),
  z.object({ type: z.literal(['progress', 'reply']), id, data }),
  z.object({ type: z.literal('error'), id, code, message }),
  z.object({ type: z.literal('cancel'), id }),
  z.object({ type: z.literal('bye'), code, message }),
]);

type Frame = z.infer<typeof frameSchema>;

/** What the other side may have under way here. Beyond it, a call is answered `busy`. */
const IN_FLIGHT = { messages: 256, bytes: { hub: 8 * 2 ** 20, agent: 128 * 2 ** 20 } };

interface Waiting {
  resolve(data: unknown): void;
  reject(error: unknown): void;
  progress(data: unknown): void;
}

const errorIn = (frame: { code: string; message: string }): PitwallError =>
  new PitwallError(frame.code as ErrorCode, frame.message);

export class Peer implements Caller {
  /** With why. Its code is `unreachable`, unless the other side ended it with another. */
  readonly closed: Promise<PitwallError>;
  readonly wire: Wire;
  /** Replaced as the other side proves who it is. */
  dispatch: Dispatch;
  readonly #waiting = new Map<number, Waiting>();
  readonly #answering = new Map<number, AbortController>();
  readonly #inFlight = { messages: 0, bytes: 0 };
  #calls = 0;
  #farewell: PitwallError | null = null;

  constructor(wire: Wire, dispatch: Dispatch) {
    this.wire = wire;
    this.dispatch = dispatch;
    wire.onFrame = (raw, bytes): void => {
      // Beats need no answer, and a later release may have frames of other types.
      const frame = frameSchema.safeParse(raw).data;
      if (frame) this.#receive(frame, bytes);
    };
    this.closed = wire.closed.then((reason) => {
      const lost = new PitwallError('unreachable', this.#farewell?.message ?? reason);
      for (const { reject } of this.#waiting.values()) reject(lost);
      for (const answering of this.#answering.values()) answering.abort();
      return this.#farewell ?? lost;
    });
  }

  async call<P, R, G>(method: Method<P, R, G>, params: P, { signal, onProgress }: CallOptions<G> = {}): Promise<R> {
    signal?.throwIfAborted();
    if (!this.wire.isOpen) throw new PitwallError('unreachable', 'The link was lost.');
    const id = this.#calls++;
    const cancel = (reason: unknown): void => {
      this.#send({ type: 'cancel', id });
      this.#waiting.get(id)?.reject(reason);
      this.#waiting.delete(id);
    };
    const onAbort = (): void => cancel(signal?.reason);
    const progress = (report: unknown): void => {
      try {
        if (method.progress) onProgress?.(checked(method.name, method.progress, report));
      } catch (error) {
        cancel(error);
      }
    };
    signal?.addEventListener('abort', onAbort);
    try {
      const reply = await new Promise((resolve, reject) => {
        this.#waiting.set(id, { resolve, reject, progress });
        this.#send({ type: 'call', id, name: method.name, data: params });
      });
      return checked(method.name, method.reply, reply);
    } finally {
      this.#waiting.delete(id);
      signal?.removeEventListener('abort', onAbort);
    }
  }

  tell<D>({ name }: Topic<D>, data: D): void {
    this.#offer({ type: 'tell', name, data });
  }

  /** Tells the other side why. An agent does not come back after `unauthorized`. */
  close(reason: string, code: ErrorCode = 'unreachable'): void {
    this.#send({ type: 'bye', code, message: reason });
    this.wire.close(reason);
  }

  #send(frame: Frame): void {
    this.wire.send(frame);
  }

  /** For a frame that can be spared. */
  #offer(frame: Frame): void {
    try {
      if (!this.wire.isBehind) this.#send(frame);
    } catch {
      // It is too large, and its sender awaits nothing that could say so.
    }
  }

  #receive(frame: Frame, bytes: number): void {
    if (frame.type === 'call') void this.#answer(frame, bytes);
    else if (frame.type === 'tell') this.#handle(frame, bytes, UNHEARD).catch(() => {});
    else if (frame.type === 'cancel') this.#answering.get(frame.id)?.abort();
    else if (frame.type === 'error') this.#waiting.get(frame.id)?.reject(errorIn(frame));
    else if (frame.type === 'bye') {
      this.#farewell = errorIn(frame);
      this.wire.cut(frame.message);
    } else if (frame.type === 'reply') this.#waiting.get(frame.id)?.resolve(frame.data);
    else this.#waiting.get(frame.id)?.progress(frame.data);
  }

  async #handle(
    frame: Extract<Frame, { name: string }>,
    bytes: number,
    answering: Parameters<Dispatch>[2],
  ): Promise<unknown> {
    const load = this.#inFlight;
    if (load.messages >= IN_FLIGHT.messages || load.bytes + bytes > IN_FLIGHT.bytes[this.wire.side]) {
      throw new PitwallError('busy', `The ${this.wire.side} has too many calls under way. Try again shortly.`);
    }
    load.messages++;
    load.bytes += bytes;
    try {
      return await this.dispatch(frame.name, frame.data, answering);
    } finally {
      load.messages--;
      load.bytes -= bytes;
    }
  }

  async #answer(frame: Extract<Frame, { type: 'call' }>, bytes: number): Promise<void> {
    const { id } = frame;
    const cancellation = new AbortController();
    this.#answering.set(id, cancellation);
    const progress = (data: unknown): void => this.#offer({ type: 'progress', id, data });
    try {
      const data = await this.#handle(frame, bytes, { signal: cancellation.signal, progress });
      this.#send({ type: 'reply', id, data });
    } catch (error) {
      const code = error instanceof PitwallError ? error.code : 'engine';
      this.#send({ type: 'error', id, code, message: messageOf(error).slice(0, 4000) });
    } finally {
      this.#answering.delete(id);
    }
  }
}
