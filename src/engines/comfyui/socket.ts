// ComfyUI's WebSocket, on which it tells the client that sent a prompt how that is going.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { parseJson } from '../../core/json.ts';
import type { Endpoint } from '../http/client.ts';
import { MESSAGE_LIMIT } from '../http/errors.ts';
import { field, textAt } from '../http/json.ts';
import { optionsFor } from './reach.ts';
import type { Frame } from './trace.ts';

/** ComfyUI answers nothing while it loads someone's checkpoint. A proxy that never answers is soon given up. */
const OPENING = { ms: 10_000, mostStalls: 2 };

/** A binary frame starts with two 32-bit numbers: what it is, and the image's format. */
const PREVIEW = { event: 1, headerBytes: 8 };

export interface Listener {
  onFrame(frame: Frame): void;
  onPreview(bytes: Buffer): void;
  onClose(): void;
}

export class ComfySocket {
  /** A new one for each connection, since ComfyUI forgets an id when any socket that had it closes. */
  clientId = randomUUID();
  listener: Listener | null = null;
  readonly #endpoint: Endpoint;
  #socket: WebSocket | null = null;
  #stalls = 0;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  get isOpen(): boolean {
    return this.#socket?.readyState === WebSocket.OPEN;
  }

  #take(bytes: Buffer, isBinary: boolean): void {
    const at = performance.now();
    if (isBinary) {
      const isPreview = bytes.length > PREVIEW.headerBytes && bytes.readUInt32BE(0) === PREVIEW.event;
      if (isPreview) this.listener?.onPreview(bytes.subarray(PREVIEW.headerBytes));
      return;
    }
    const message = parseJson(bytes.toString());
    const type = textAt(message, 'type');
    if (type !== null) this.listener?.onFrame({ type, data: field(message, 'data'), at });
  }

  /** Opens it, unless it is open. While it will not open, prompts are polled for. */
  async open(signal: AbortSignal): Promise<void> {
    if (this.isOpen || this.#stalls >= OPENING.mostStalls) return;
    this.clientId = randomUUID();
    const socket = new WebSocket(`${this.#endpoint.address.replace(/^http/, 'ws')}/ws?clientId=${this.clientId}`, {
      ...optionsFor(this.#endpoint),
      maxPayload: MESSAGE_LIMIT,
      // Inflating happens on another thread, and would delay each frame's stamp.
      perMessageDeflate: false,
    });
    this.#socket = socket;
    socket.on('message', (bytes, isBinary) => this.#take(bytes as Buffer, isBinary));
    // A close follows every error.
    socket.on('error', () => {}).on('close', () => this.listener?.onClose());
    const patience = AbortSignal.timeout(Math.min(OPENING.ms, this.#endpoint.timeoutMs));
    await once(socket, 'open', { signal: AbortSignal.any([signal, patience]) }).catch(() => {
      if (patience.aborted) this.#stalls++;
      socket.terminate();
    });
    signal.throwIfAborted();
  }

  close(): void {
    this.#socket?.terminate();
  }
}
