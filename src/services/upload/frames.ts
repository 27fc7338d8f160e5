// An upload is frames: a letter, a length in four bytes, and then that much JSON or that many bytes of a file.
import { PitwallError } from '../../core/errors.ts';

/** Bytes belong to the file that was last announced. */
export type Frame = { json: unknown } | { bytes: Uint8Array };

const [JSON_FRAME, BYTES_FRAME] = [0x4a, 0x42];
const HEAD = 5;
const LONGEST = 2 ** 20;

export function notAnUpload(why: string): PitwallError {
  const remedy = 'Send it with `pitwall import --hub`, from the same version of Pitwall as the hub.';
  return new PitwallError('usage', `The upload cannot be read (${why}). ${remedy}`);
}

function frameOf(letter: number, body: Uint8Array): Buffer {
  const head = Buffer.alloc(HEAD, letter);
  head.writeUInt32BE(body.length, 1);
  return Buffer.concat([head, body]);
}

export const jsonFrame = (value: unknown): Buffer => frameOf(JSON_FRAME, Buffer.from(JSON.stringify(value)));

export async function* byteFrames(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  for await (const piece of bytes) {
    for (let at = 0; at < piece.length; at += LONGEST) yield frameOf(BYTES_FRAME, piece.subarray(at, at + LONGEST));
  }
}

function parsed(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    throw notAnUpload('a frame is not JSON');
  }
}

export async function* readFrames(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Frame> {
  let held = Buffer.alloc(0);
  for await (const piece of bytes) {
    held = Buffer.concat([held, piece]);
    while (held.length >= HEAD) {
      const [letter, length] = [held[0], held.readUInt32BE(1)];
      if ((letter !== JSON_FRAME && letter !== BYTES_FRAME) || length > LONGEST) throw notAnUpload('it is not frames');
      if (held.length < HEAD + length) break;
      const body = held.subarray(HEAD, HEAD + length);
      held = held.subarray(HEAD + length);
      yield letter === JSON_FRAME ? { json: parsed(body) } : { bytes: body };
    }
  }
  if (held.length > 0) throw notAnUpload('it is cut short');
}
