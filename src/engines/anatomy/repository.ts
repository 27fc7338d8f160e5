// A model's files, in a folder here or in a repository on Hugging Face.
import { PitwallError } from '../../core/errors.ts';
import { formatBytes } from '../../core/format.ts';
import { isObject, parseJson } from '../../core/json.ts';
import type { RepoFile } from '../huggingface/choose.ts';

/** Enough to hide a round trip for each part of a large model, and few enough for any server. */
const AT_ONCE = 8;

export interface Repository {
  name: string;
  files: RepoFile[];
  /** From its start, and read only as far as it is asked for. */
  open(file: RepoFile): AsyncIterable<Buffer>;
}

export async function readJson(pieces: AsyncIterable<Buffer>, name: string, limit: number): Promise<object> {
  const all: Buffer[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    if (size > limit) {
      throw new PitwallError(
        'bad_model',
        `${name} is over ${formatBytes(limit)}, which no model's is. Check the name.`,
      );
    }
    all.push(piece);
  }
  // Python writes these two where JSON has no such number, and Mamba's config.json has one.
  const text = new TextDecoder().decode(Buffer.concat(all));
  const value = parseJson(text) ?? parseJson(text.replace(/([:,[]\s*)(-?Infinity|NaN)\b/g, '$1null'));
  if (isObject(value)) return value;
  throw new PitwallError('bad_model', `${name} is not a JSON object: it is cut short or damaged. Fetch it again.`);
}

/** In the order given. After a failure no more are started. */
export async function readEach<F, T>(files: F[], read: (file: F) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let at = 0; at < files.length; at += AT_ONCE) {
    for (const result of await Promise.allSettled(files.slice(at, at + AT_ONCE).map(read))) {
      if (result.status === 'rejected') throw result.reason;
      results.push(result.value);
    }
  }
  return results;
}
