// Which files make up a Pitwall that runs with nothing else installed: its own, and its dependencies' as they are here.
import { existsSync } from 'node:fs';
import { readdir, readFile, realpath } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { PitwallError } from '../../core/errors.ts';
import { byText } from '../../core/lists.ts';

export interface PackedFile {
  /** Inside the package, with forward slashes. */
  name: string;
  path: string;
}

interface Manifest {
  files?: string[];
  dependencies?: Record<string, string>;
}

/** A package, and where it goes: '' for Pitwall itself. */
interface Placed {
  folder: string;
  place: string;
  parent: Placed | null;
}

/** Types, source maps and C sources, which are half of the bytes and never run. */
const UNUSED = /\.(map|[cm]?ts|c|cpp|h)$/;

const manifestOf = async (folder: string): Promise<Manifest> =>
  JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));

async function filesUnder(folder: string, place: string): Promise<PackedFile[]> {
  const files: PackedFile[] = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const file = { name: posix.join(place, entry.name), path: join(folder, entry.name) };
    if (entry.isDirectory() && entry.name !== 'node_modules') files.push(...(await filesUnder(file.path, file.name)));
    else if (entry.isFile() && !UNUSED.test(entry.name)) files.push(file);
  }
  return files;
}

/** As Node finds it, so a clone, a global install and a project's hoisted tree all do. */
async function locate(name: string, from: string): Promise<string> {
  for (let folder = from; ; folder = dirname(folder)) {
    const candidate = join(folder, 'node_modules', name);
    if (existsSync(join(candidate, 'package.json'))) return realpath(candidate);
    if (dirname(folder) === folder) {
      throw new PitwallError('missing_package', `The hub's install lacks ${name}. Install Pitwall on the hub again.`);
    }
  }
}

/** Each goes at the top, unless another version of it would be found there first. Optional ones are left to npm. */
async function placeDependencies(root: string): Promise<Placed[]> {
  const top: Placed = { folder: await realpath(root), place: '', parent: null };
  const placed = new Map([['', top]]);
  const placeIn = ({ place }: Placed, name: string): string => posix.join(place, 'node_modules', name);
  for (const dependant of placed.values()) {
    for (const name of Object.keys((await manifestOf(dependant.folder)).dependencies ?? {}).sort()) {
      const folder = await locate(name, dependant.folder);
      let visible: Placed | undefined;
      for (let at: Placed | null = dependant; at && !visible; at = at.parent) visible = placed.get(placeIn(at, name));
      if (visible?.folder === folder) continue;
      const parent = visible ? dependant : top;
      placed.set(placeIn(parent, name), { folder, place: placeIn(parent, name), parent });
    }
  }
  return [...placed.values()].slice(1);
}

/** In an order that depends on their names alone. */
export async function packageFiles(root: string): Promise<PackedFile[]> {
  const files = ['package.json', 'LICENSE'].map((name) => ({ name, path: join(root, name) }));
  for (const name of (await manifestOf(root)).files ?? []) files.push(...(await filesUnder(join(root, name), name)));
  for (const { folder, place } of await placeDependencies(root)) files.push(...(await filesUnder(folder, place)));
  return files.sort((a, b) => byText(a.name, b.name));
}
