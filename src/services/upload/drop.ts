// Reads what core/data/drop.ts writes. Its names are only text to report and store: nothing is opened by them.
import { createReadStream } from 'node:fs';
import { posix } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { LENGTH_BYTES, MOST_DROPPED, topsOf } from '../../core/data/drop.ts';
import { type Gaps, gapsSchema } from '../../core/data/imports.ts';
import { PitwallError } from '../../core/errors.ts';
import { byText } from '../../core/lists.ts';
import { usageError } from '../../core/spec.ts';
import type { Found } from '../../ingest/input.ts';
import { wantedAmong } from '../../ingest/sources/checkout.ts';
import { isLitter, type Member } from '../../ingest/sources/member.ts';
import type { Spooled } from '../../ingest/sources/scratch.ts';
import { type Place, unpackAll } from '../../ingest/sources/unpack.ts';

const LONGEST_MANIFEST = 16 * 2 ** 20;
/** Named in an import's record. */
const MOST_NAMED = 100;

const manifestSchema = z.strictObject({
  files: z
    .array(z.strictObject({ path: z.string().regex(/^[^\0]{1,2000}$/, 'must be a name'), size: z.int().min(0) }))
    .min(1, 'must hold a file')
    .max(MOST_DROPPED, `must be at most ${MOST_DROPPED.toLocaleString('en-US')}. Zip them`),
  flags: gapsSchema.default({}),
});

export interface Drop {
  /** The file that holds them all. */
  file: string;
  files: { path: string; start: number; size: number }[];
  sources: string[];
  flags: Gaps;
}

async function* range(file: string, start: number, size: number): AsyncGenerator<Uint8Array> {
  if (size > 0) yield* createReadStream(file, { start, end: start + size - 1 });
}

const unreadable = (why: string): PitwallError =>
  new PitwallError('usage', `The upload cannot be read (${why}). Reload the page, and drop the files again.`);

function parsed(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw unreadable('its list of files is not JSON');
  }
}

export async function readDrop({ file, size }: Spooled): Promise<Drop> {
  const length = size < LENGTH_BYTES ? 0 : (await buffer(range(file, 0, LENGTH_BYTES))).readUInt32BE();
  if (length === 0 || length > Math.min(LONGEST_MANIFEST, size)) throw unreadable('it has no list of files');
  const { data, error } = manifestSchema.safeParse(parsed(await buffer(range(file, LENGTH_BYTES, length))));
  if (error) throw usageError(error);
  let end = LENGTH_BYTES + length;
  const files = data.files.map((one) => {
    end += one.size;
    return { ...one, start: end - one.size };
  });
  if (end !== size) throw unreadable('it is not as long as its files');
  return { file, files, sources: topsOf(files).slice(0, MOST_NAMED), flags: data.flags };
}

/** As `pitwall import` reads the same files and folders. */
export function findDropped({ file, files }: Drop, place: Place): AsyncIterable<Found> {
  const members = new Map<string, Member>();
  for (const { path, start, size } of files) {
    members.set(path, {
      name: path,
      path: path.split('/'),
      isNamed: !path.includes('/'),
      size,
      open: (): AsyncIterable<Uint8Array> => range(file, start, size),
      sibling: (name: string): Member | null => members.get(posix.join(posix.dirname(path), name)) ?? null,
    });
  }
  const isWanted = wantedAmong(new Set(members.keys()), '');
  const wanted = [...members.values()].filter(({ name, path }) => isWanted(name) && !path.some(isLitter));
  return unpackAll(
    wanted.sort((a, b) => byText(a.name, b.name)),
    place,
  );
}
