// Turns what the sources found on this machine into an upload.

import { PitwallError } from '../../core/errors.ts';
import type { Found, Input } from '../../ingest/input.ts';
import { readInput } from '../../ingest/read.ts';
import { LARGEST_FILE, sizeText } from '../../ingest/sources/limits.ts';
import { configKindOf, STATE_FILE } from '../bench-race/files.ts';
import { reasonOf, type Unread } from '../import.ts';
import { byteFrames, jsonFrame } from './frames.ts';
import { fileSchema, type Message, type UploadOrder } from './messages.ts';

interface Parcel {
  input: Input;
  /** The files that its format reads with it. */
  beside: Map<string, Input>;
}

const say = (message: Message): Buffer => jsonFrame(message);

async function* nothing(): AsyncGenerator<Uint8Array> {}

/** Reads as far as it takes to know the format, so that a folder's other files, such as keys and weights, stay here. */
async function parcelOf(input: Input, isAlone: boolean): Promise<Parcel | Unread> {
  const beside = new Map<string, Input>();
  const watched: Input = {
    ...input,
    sibling(name: string): Input | null {
      const other = input.sibling(name);
      if (other) beside.set(name, other);
      return other;
    },
  };
  const kind = !input.run && !input.isCatchUp ? await configKindOf(watched, isAlone) : null;
  // It may hold keys, and its name is enough for the hub to say where it belongs.
  if (kind === 'agent') return { input: { ...input, path: ['agent.yaml'], open: nothing }, beside };
  if (kind === 'machines') watched.sibling(STATE_FILE);
  for await (const { format, items } of kind === null ? readInput(watched) : []) {
    if (format !== '') break;
    const [first] = items;
    if (first?.type === 'skipped' && first.isStranger) {
      return { type: 'unread', file: input.name, reason: first.reason, isStranger: true };
    }
  }
  return { input, beside };
}

async function* fileFrames(input: Input, beside?: string): AsyncGenerator<Buffer> {
  if ('size' in input && Number(input.size) > LARGEST_FILE) {
    const remedy = "Split it, or import it on the hub's machine.";
    throw new PitwallError('bad_file', `A hub takes files of up to ${sizeText(LARGEST_FILE)}. ${remedy}`);
  }
  yield say({ type: 'file', file: fileSchema.parse(input), beside });
  yield* byteFrames(input.open());
}

async function* inputFrames(found: Input, isAlone: boolean): AsyncGenerator<Buffer> {
  try {
    const parcel = await parcelOf(found, isAlone);
    if ('type' in parcel) return yield say(parcel);
    for (const [name, other] of parcel.beside) yield* fileFrames(other, name);
    yield* fileFrames(parcel.input);
    yield say({ type: 'input' });
  } catch (error) {
    yield say({ type: 'unread', file: found.name, reason: reasonOf(error), isStranger: false });
  }
}

export async function* uploadFrames(
  order: UploadOrder,
  finds: AsyncIterable<Found>,
  onProgress: (message: string) => void,
): AsyncGenerator<Buffer> {
  yield jsonFrame(order);
  for await (const found of finds) {
    if (found.type === 'input') onProgress(`Packing ${found.input.name}`);
    yield* found.type === 'input' ? inputFrames(found.input, order.sources.length === 1) : [say(found)];
  }
}
