// The start of a file on a server, in a few growing range requests.
import { PitwallError } from '../../core/errors.ts';
import type { Response } from '../download.ts';
import { discard, startOf } from '../download.ts';

/** The first holds a header that has no vocabulary, and the first three any vocabulary in use. */
const RANGE_BYTES = [2 ** 17, 2 ** 22, 2 ** 24];
const LATER_RANGE_BYTES = 2 ** 26;
/** Only a server that sends less than it is asked for needs more than five. */
const MAX_REQUESTS = 64;

/** How long a server may be silent. Somebody is waiting for the answer, so it is less than for a download. */
export const STALL_MS = 20_000;

export interface RemoteFile {
  name: string;
  size: number;
  request(from: number, last: number): Promise<Response>;
  /** Throws for a fault of the network. */
  fail(error: unknown): never;
}

/** A reply is read only as far as it is asked for, so a server that ignores the range does not get to send it all. */
export async function* rangesOf({ name, size, request, fail }: RemoteFile): AsyncGenerator<Buffer> {
  for (let done = 0, turn = 0; done < size && turn < MAX_REQUESTS; turn++) {
    const from = done;
    const last = Math.min(size, from + (RANGE_BYTES[turn] ?? LATER_RANGE_BYTES)) - 1;
    const response = await request(from, last);
    let at = startOf(response);
    try {
      for await (const piece of at <= from ? (response.body as AsyncIterable<Buffer>) : []) {
        at += piece.length;
        if (at <= done) continue;
        const fresh = piece.subarray(piece.length - (at - done));
        done = at;
        yield fresh;
      }
    } catch (error) {
      fail(error);
    } finally {
      discard(response);
    }
    if (done === from && response.statusCode === 206) {
      throw new PitwallError('download', `The server sent the wrong part of ${name}. Try again later.`);
    }
    if (response.statusCode !== 206) return;
  }
}
