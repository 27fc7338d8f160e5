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

/** Characters written before the status is sent. Most replies are shorter, so their failure is an error with its cause. */
const HELD_BACK = 2 ** 18;

async function beginningOf(texts: AsyncGenerator<string>): Promise<string> {
  let text = '';
  while (text.length < HELD_BACK) {
    const { done, value } = await texts.next();
    if (done) break;
    text += value;
  }
  return text;
}

async function* bytesOf(beginning: string, texts: AsyncIterable<string>): AsyncGenerator<Buffer> {
  yield Buffer.from(beginning);
  for await (const text of texts) yield Buffer.from(text);
}

/** In place of `c.json`. A later failure cuts the reply off, unless the cache is reading it, which reads to the end first. */
export async function jsonInPieces(
  c: Context<HubEnv>,
  value: object,
): Promise<Response & TypedResponse<never, 200, 'json'>> {
  const write = c.get('role') === 'read' ? (some: object): string => forReaders(JSON.stringify(some)) : undefined;
  const texts = textOf(value, write);
  const body = ReadableStream.from(bytesOf(await beginningOf(texts), texts)) as globalThis.ReadableStream;
  c.set('isScreened', true);
  return c.body(body, 200, { 'Content-Type': 'application/json' }) as never;
}
