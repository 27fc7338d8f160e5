// A long reply, written a piece at a time. As one string a year's history would be in memory several times over.
import { ReadableStream } from 'node:stream/web';
import type { Context, TypedResponse } from 'hono';
import { chunksOf } from '../../core/lists.ts';
import { forReaders, type HubEnv } from '../access.ts';

/** Short enough to be compressed while the next is made, and to die young. */
const ITEMS = 100;

/** A list whose items come some at a time. */
type Pieces = AsyncIterable<readonly unknown[]>;

type Write = (value: object) => string;

async function* listOf(pieces: Pieces | Iterable<readonly unknown[]>, write: Write): AsyncGenerator<string> {
  let before = '[';
  for await (const items of pieces) {
    if (items.length === 0) continue;
    yield before + write(items).slice(1, -1);
    before = ',';
  }
  yield before === '[' ? '[]' : ']';
}

/** What `JSON.stringify` gives. Lists are split only at the top and one level down. */
export async function* textOf(value: object, write: Write = JSON.stringify): AsyncGenerator<string> {
  if (Symbol.asyncIterator in value) return yield* listOf(value as Pieces, write);
  if (Array.isArray(value)) return yield* listOf(chunksOf(value, ITEMS), write);
  let before = '{';
  for (const [name, member] of Object.entries(value)) {
    if (member === undefined) continue;
    if (Array.isArray(member) || Symbol.asyncIterator in Object(member)) {
      yield `${before}${JSON.stringify(name)}:`;
      yield* textOf(member, write);
    } else yield before + write({ [name]: member }).slice(1, -1);
    before = ',';
  }
  yield before === '{' ? '{}' : '}';
}

async function* bytesOf(texts: AsyncIterable<string>): AsyncGenerator<Buffer> {
  for await (const text of texts) yield Buffer.from(text);
}

/** In place of `c.json`. A failure halfway cuts the reply off, unless the cache is reading it, which reads to the end first. */
export function jsonInPieces(c: Context<HubEnv>, value: object): Response & TypedResponse<never, 200, 'json'> {
  const write = c.get('role') === 'read' ? (some: object): string => forReaders(JSON.stringify(some)) : undefined;
  c.set('isScreened', true);
  const body = ReadableStream.from(bytesOf(textOf(value, write))) as globalThis.ReadableStream;
  return c.body(body, 200, { 'Content-Type': 'application/json' }) as never;
}
