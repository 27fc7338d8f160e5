// The files that a drop or a picker gives, with the folders that they lie in.
import { type DroppedFile, MOST_DROPPED } from '../../../core/data/drop.ts';
import { formatBytes, formatCount } from '../../../core/format.ts';

/** The hub would pass over them, so they need not be sent. */
const UNSENT = /(^|\/)(\.git|__MACOSX)(\/|$)/;

async function* walk(entry: FileSystemEntry): AsyncGenerator<DroppedFile> {
  const path = entry.fullPath.replace(/^\//, '');
  if (UNSENT.test(path)) return;
  if (entry.isFile) {
    yield { path, file: await new Promise<File>((give, fail) => (entry as FileSystemFileEntry).file(give, fail)) };
    return;
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  // It gives a folder's entries a hundred at a time.
  const more = (): Promise<FileSystemEntry[]> => new Promise((give, fail) => reader.readEntries(give, fail));
  for (let some = await more(); some.length > 0; some = await more()) for (const one of some) yield* walk(one);
}

export function pickedFiles(files: Iterable<File>): DroppedFile[] {
  const all = [...files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  return all.filter(({ path }) => !UNSENT.test(path));
}

/** Call it during the event, after which the browser empties what was dropped. */
export async function droppedFiles({ items, files }: DataTransfer): Promise<DroppedFile[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (entries.length === 0) return pickedFiles(files);
  const found: DroppedFile[] = [];
  for (const entry of entries) {
    for await (const one of walk(entry)) if (found.push(one) > MOST_DROPPED) return found;
  }
  return found;
}

/** Throws before anything is sent. */
export function checkFiles(files: readonly DroppedFile[], mostBytes: number, remedy: string): void {
  const bytes = files.reduce((sum, { file }) => sum + file.size, 0);
  if (files.length === 0) throw new Error('That holds no files. Check that it is the right folder.');
  if (files.length > MOST_DROPPED) throw new Error(`That is over ${formatCount(MOST_DROPPED)} files. ${remedy}`);
  if (bytes > mostBytes) {
    throw new Error(`That is ${formatBytes(bytes)}, and the limit is ${formatBytes(mostBytes)}. ${remedy}`);
  }
  if (new Set(files.map(({ path }) => path)).size < files.length) {
    throw new Error('Two of those files have one name. Drop the folders that hold them instead.');
  }
}
