// Calls and messages in both directions over one WebSocket.
import type { WebSocket } from 'ws';
import { type ErrorCode, messageOf, PitwallError } from '../../core/errors.ts';
import type { Method, Topic } from '../../core/fleet/method.ts';
import type { Caller, CallOptions, Dispatch } from './caller.ts';

type Frame =
  | { type: 'call'; id: number; name: string; data: unknown }
  | { type: 'tell'; name: string; data: unknown }
  | { type: 'progress' | 'reply'; id: number; data: unknown }
  | { type: 'error'; id: number; code: ErrorCode; message: string }
  | { type: 'cancel'; id: number };

interface Waiting {
  resolve(data: unknown): void;
  reject(error: unknown): void;
  progress(data: unknown): void;
}

export class Peer implements Caller {
  readonly closed: Promise<void>;
  readonly #socket: WebSocket;
  readonly #dispatch: Dispatch;
  readonly #waiting = new Map<number, Waiting>();
  readonly #answering = new Map<number, AbortController>();
  #calls = 0;

  constructor(socket: WebSocket, dispatch: Dispatch) {
    this.#socket = socket;
    this.#dispatch = dispatch;
    socket.on('error', () => socket.terminate());
    socket.on('message', (data) => {
      try {
        this.#receive(JSON.parse(String(data)));
      } catch {
        socket.terminate();
      }
    });
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    void this.closed.then(() => {
      for (const { reject } of this.#waiting.values()) reject(new PitwallError('unreachable', 'The link was lost.'));
      for (const answering of this.#answering.values()) answering.abort();
    });
  }

  async call<P, R, G>(method: Method<P, R, G>, params: P, { signal, onProgress }: CallOptions<G> = {}): Promise<R> {
    signal?.throwIfAborted();
    if (this.#socket.readyState !== this.#socket.OPEN) throw new PitwallError('unreachable', 'The link was lost.');
    const id = this.#calls++;
    const cancel = (): void => {
      this.#send({ type: 'cancel', id });
      this.#waiting.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener('abort', cancel);
    try {
      const reply = await new Promise((resolve, reject) => {
        const progress = (data: unknown): void => method.progress && onProgress?.(method.progress.parse(data));
        this.#waiting.set(id, { resolve, reject, progress });
        this.#send({ type: 'call', id, name: method.name, data: params });
      });
      return method.reply.parse(reply);
    } finally {
      this.#waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  tell<D>({ name }: Topic<D>, data: D): void {
    this.#send({ type: 'tell', name, data });
  }

  close(): void {
    this.#socket.terminate();
  }

  #send(frame: Frame): void {
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(JSON.stringify(frame));
  }

  #receive(frame: Frame): void {
    if (frame.type === 'call') void this.#answer(frame);
    else if (frame.type === 'tell') {
      const answering = { signal: new AbortController().signal, progress: (): void => {} };
      this.#dispatch(frame.name, frame.data, answering).catch(() => {});
    } else if (frame.type === 'cancel') this.#answering.get(frame.id)?.abort();
    else if (frame.type === 'error') this.#waiting.get(frame.id)?.reject(new PitwallError(frame.code, frame.message));
    else if (frame.type === 'reply') this.#waiting.get(frame.id)?.resolve(frame.data);
    else this.#waiting.get(frame.id)?.progress(frame.data);
  }

  async #answer({ id, name, data }: Extract<Frame, { type: 'call' }>): Promise<void> {
    const cancellation = new AbortController();
    this.#answering.set(id, cancellation);
    const progress = (report: unknown): void => this.#send({ type: 'progress', id, data: report });
    try {
      this.#send({
        type: 'reply',
        id,
        data: await this.#dispatch(name, data, { signal: cancellation.signal, progress }),
      });
    } catch (error) {
      const code = error instanceof PitwallError ? error.code : 'engine';
      this.#send({ type: 'error', id, code, message: messageOf(error) });
    } finally {
      this.#answering.delete(id);
    }
  }
}
