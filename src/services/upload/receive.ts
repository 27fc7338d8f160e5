// Turns an upload back into what its sender's sources found.
import type { z } from 'zod';
import type { Input } from '../../ingest/input.ts';
import { fileMember } from '../../ingest/sources/member.ts';
import type { Spooled } from '../../ingest/sources/scratch.ts';
import type { Place } from '../../ingest/sources/unpack.ts';
import type { Finding } from '../import.ts';
import { type Frame, notAnUpload } from './frames.ts';
import { messageSchema, orderSchema, type UploadOrder } from './messages.ts';

export interface Upload {
  order: UploadOrder;
  finds: AsyncIterable<Finding>;
}

function read<T>(schema: z.ZodType<T>, frame: Frame | undefined): T {
  const { data, error } = schema.safeParse(frame && 'json' in frame ? frame.json : undefined);
  if (error) throw notAnUpload(`${error.issues[0]?.path.join('.') || 'a frame'} is not as it should be`);
  return data;
}

async function* findsIn(frames: AsyncIterator<Frame, undefined>, place: Place): AsyncGenerator<Finding> {
  const { scratch, signal } = place;
  let { value: frame } = await frames.next();
  const advance = async (): Promise<void> => {
    frame = (await frames.next()).value;
  };
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for (; frame && 'bytes' in frame; await advance()) yield frame.bytes;
  }

  /** By the names that they lie under beside the input, which has none. */
  const files = new Map<string | undefined, Input>();
  const spools: Spooled[] = [];
  while (frame) {
    const message = read(messageSchema, frame);
    await advance();
    if (message.type === 'file') {
      const spool = await scratch.spool(bytes(), signal);
      spools.push(spool);
      files.set(message.beside, fileMember(spool.file, spool.size, message.file));
      continue;
    }
    const input = files.get(undefined);
    if (message.type !== 'input') yield message;
    else if (!input) throw notAnUpload('an input has no file');
    else yield { type: 'input', input: { ...input, sibling: (name): Input | null => files.get(name) ?? null } };
    files.clear();
    for (const spool of spools.splice(0)) scratch.discard(spool);
  }
  if (files.size > 0) throw notAnUpload('it is cut short');
}

export async function openUpload(frames: AsyncIterator<Frame, undefined>, place: Place): Promise<Upload> {
  return { order: read(orderSchema, (await frames.next()).value), finds: findsIn(frames, place) };
}
