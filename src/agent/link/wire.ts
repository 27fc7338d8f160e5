// A WebSocket that notices silence, and holds the other side to limits.
import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { PitwallError } from '../../core/errors.ts';
import { formatBytes } from '../../core/format.ts';

const MIB = 2 ** 20;

/** The largest frame that each side takes. An order holds its prompts, while results travel in chunks. */
export const FRAME_BYTES = { hub: 4 * MIB, agent: 32 * MIB };

/** All that may arrive before the other side has proved who it is. */
const STRANGER = { bytes: 128 * 1024, beats: 4 };

/** A hub reads no faster than this from one agent. A second's worth may come at once. */
const PER_SECOND = { frames: 2000, bytes: 8 * MIB };

/** With more than this waiting to be sent, what can be spared is dropped. */
const BEHIND = { frames: 1024, bytes: MIB };

/** With more than this, the other side has stopped reading. */
const STUCK = { frames: 4096, bytes: 48 * MIB };

const BEAT_MS = 2500;
const BEAT = '{"type":"beat"}';

/** Silence is counted in this side's beats, so that its own stall or a step of its clock drops no link. */
const SILENT_BEATS = 4;

export type Side = keyof typeof FRAME_BYTES;

/** For either end of the socket. Beats take the place of pings, whose answers a flood could pile up. */
export const socketOptions = (side: Side): { maxPayload: number; perMessageDeflate: false; autoPong: false } => ({
  maxPayload: FRAME_BYTES[side],
  perMessageDeflate: false,
  autoPong: false,
});

export class Wire {
  /** With why it ended. */
  readonly closed: Promise<string>;
  /** Which end this is. */
  readonly side: Side;
  onFrame: (frame: unknown, bytes: number) => void = (): void => {};
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #beat: NodeJS.Timeout;
  #reason: string | null = null;
  #stranger: typeof STRANGER | null = { ...STRANGER };
  #quietBeats = 0;
  #unsent = 0;
  /** When what has been read so far would have been read at the allowed pace. */
  #paidAt = 0;

  /** `stream` is the connection under the open socket, whose bytes show life in the middle of a long frame. */
  constructor(socket: WebSocket, stream: Duplex, side: Side) {
    this.#socket = socket;
    this.#stream = stream;
    this.side = side;
    this.#beat = setInterval(() => this.#onBeat(), BEAT_MS);
    stream.on('data', (chunk: Buffer) => this.#onBytes(chunk.length));
    socket.on('message', (data: Buffer) => this.#onMessage(data));
    socket.on('ping', () => this.#pace(1 / PER_SECOND.frames)).on('pong', () => this.#pace(1 / PER_SECOND.frames));
    socket.on('error', ({ message }) => this.cut(`The link broke (${message}).`));
    this.closed = new Promise((resolve) =>
      socket.once('close', () => {
        clearInterval(this.#beat);
        resolve(this.#reason ?? 'The link was lost.');
      }),
    );
  }

  get isOpen(): boolean {
    return this.#reason === null && this.#socket.readyState === this.#socket.OPEN;
  }

  get isBehind(): boolean {
    return this.#unsent > BEHIND.frames || this.#socket.bufferedAmount > BEHIND.bytes;
  }

  /** Lifts the limits on a stranger. */
  trust(): void {
    this.#stranger = null;
  }

  /** Whether anything arrives within a beat or so. */
  isAlive(): Promise<boolean> {
    return new Promise((resolve) => {
      this.#stream.once('data', () => resolve(true));
      void this.closed.then(() => resolve(false));
      // What arrived while this process was stalled is read first.
      setTimeout(() => setImmediate(resolve, false), BEAT_MS * 1.6).unref();
    });
  }

  /** Throws for a frame that the other side would not take. */
  send(frame: object): void {
    if (!this.isOpen) return;
    const bytes = Buffer.from(JSON.stringify(frame));
    const most = FRAME_BYTES[this.side === 'hub' ? 'agent' : 'hub'];
    if (bytes.length > most) {
      throw new PitwallError('usage', `A message of ${formatBytes(bytes.length)} is over ${formatBytes(most)}.`);
    }
    this.#write(bytes);
  }

  /** Lets what has been sent go out first. */
  close(reason: string): void {
    this.#reason ??= reason;
    this.#socket.close();
    setTimeout(() => this.#socket.terminate(), 1000).unref();
  }

  cut(reason: string): void {
    this.#reason ??= reason;
    this.#socket.terminate();
  }

  #write(data: Buffer | string): void {
    this.#unsent++;
    this.#socket.send(data, { binary: false }, () => this.#unsent--);
    if (this.#unsent > STUCK.frames || this.#socket.bufferedAmount > STUCK.bytes) {
      this.cut('The other side stopped reading.');
    }
  }

  #onBeat(): void {
    if (this.#stranger && --this.#stranger.beats <= 0) this.cut('The greeting took too long.');
    else if (++this.#quietBeats > SILENT_BEATS) this.cut('The link went silent.');
    else if (this.isOpen) this.#write(BEAT);
  }

  #onBytes(count: number): void {
    this.#quietBeats = 0;
    this.#pace(count / PER_SECOND.bytes);
    if (!this.#stranger) return;
    this.#stranger.bytes -= count;
    if (this.#stranger.bytes < 0) this.cut('The greeting was too long.');
  }

  #onMessage(data: Buffer): void {
    this.#pace(1 / PER_SECOND.frames);
    if (this.#reason !== null) return;
    try {
      this.onFrame(JSON.parse(data.toString()), data.length);
    } catch {
      this.cut('The other side sent a malformed message.');
    }
  }

  /** Only a hub ever stops reading, so that the two cannot wait for each other. */
  #pace(seconds: number): void {
    if (this.side !== 'hub') return;
    const now = performance.now();
    this.#paidAt = Math.max(this.#paidAt, now - 1000) + seconds * 1000;
    if (this.#paidAt <= now || this.#socket.isPaused) return;
    this.#socket.pause();
    const resume = (): void => {
      this.#quietBeats = 0;
      const owed = this.#paidAt - performance.now();
      if (owed > 0 && this.isOpen) setTimeout(resume, Math.min(owed, BEAT_MS)).unref();
      else this.#socket.resume();
    };
    setTimeout(resume, 20).unref();
  }
}
