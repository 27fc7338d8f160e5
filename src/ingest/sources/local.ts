// Files, folders and pipes on this machine.
import { createReadStream, existsSync, lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { addAbortSignal, type Readable } from 'node:stream';
import type { Found } from '../input.ts';
import { wantedIn } from './checkout.ts';
import { failed, failure, fileMember, isLitter, type Member, skipped } from './member.ts';
import { type Place, unpackAll } from './unpack.ts';

function statOf(name: string): Stats | null {
  try {
    return statSync(name);
  } catch {
    return null;
  }
}

/** `depth` is how many names at the end of its whole path belong to the data. */
function onDisk(name: string, size: number, depth: number, isNamed: boolean): Member {
  const names = resolve(name).split(sep).filter(Boolean);
  return {
    ...fileMember(name, size, { name, path: names.slice(-depth), isNamed }),
    above: names.slice(0, -depth),
    sibling(other: string): Member | null {
      const beside = join(dirname(name), other);
      const stats = basename(other) === other ? statOf(beside) : null;
      return stats?.isFile() ? onDisk(beside, stats.size, depth, false) : null;
    },
  };
}

/** `seen` holds the folders entered so far, since links may lead back to them. */
function* walk(
  folder: string,
  depth: number,
  seen: Set<string>,
  outer?: (path: string) => boolean,
): Generator<Member | Found> {
  const { dev, ino } = statSync(folder, { bigint: true });
  if (seen.has(`${dev} ${ino}`)) return yield skipped(folder, 'It is a folder that is read under another name.');
  seen.add(`${dev} ${ino}`);
  const isWanted = wantedIn(basename(resolve(folder)), (path) => existsSync(join(folder, path))) ?? outer;
  // A Python environment may have any name.
  if (outer && existsSync(join(folder, 'pyvenv.cfg'))) return;
  for (const entry of readdirSync(folder).sort()) {
    if (isLitter(entry)) continue;
    const name = join(folder, entry);
    try {
      const stats = statOf(name) ?? lstatSync(name);
      if (isWanted?.(stats.isDirectory() ? `${entry}/` : entry) === false) continue;
      if (stats.isFile()) yield onDisk(name, stats.size, depth + 1, false);
      else if (stats.isDirectory())
        yield* walk(name, depth + 1, seen, isWanted && ((path): boolean => isWanted(`${entry}/${path}`)));
      else yield skipped(name, stats.isSymbolicLink() ? 'It is a link that leads nowhere.' : 'It is not a plain file.');
    } catch (error) {
      yield failure(name, error);
    }
  }
}

/** Formats read a file more than once, which a pipe does not allow. */
async function piped(name: string, pipe: Readable, { scratch, signal }: Place): Promise<Member> {
  const { file, size } = await scratch.spool(addAbortSignal(signal, pipe), signal);
  return fileMember(file, size, { name, path: [basename(name)], isNamed: true });
}

async function gather(text: string, place: Place): Promise<(Member | Found)[]> {
  if (text === '-' || text === '/dev/stdin') {
    if (process.stdin.isTTY) return [failed(text, 'Nothing is piped in. Pipe a file to the command, or name one.')];
    return [await piped('standard input', process.stdin, place)];
  }
  const stats = statSync(text);
  if (stats.isFile()) return [onDisk(text, stats.size, 2, true)];
  if (stats.isFIFO()) return [await piped(text, createReadStream(text), place)];
  if (!stats.isDirectory()) return [failed(text, 'It is not a file, a folder or a pipe. Name one of those.')];
  const found = [...walk(text, 1, new Set())];
  return found.length > 0 ? found : [failed(text, 'It holds no files. Check that it is the right folder.')];
}

/** All the paths of a command are taken together, since a shell's glob names a run's attempts one by one. */
export async function* findLocal(texts: readonly string[], place: Place): AsyncGenerator<Found> {
  const members: Member[] = [];
  for (const text of texts) {
    for (const one of await gather(text, place).catch((error: unknown) => [failure(text, error)])) {
      if ('type' in one) yield one;
      else members.push(one);
    }
  }
  yield* unpackAll(members, place);
}
