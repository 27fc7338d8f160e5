// Files that were dropped on the page travel as one body: a length in four bytes, that much JSON, and then each
// file's bytes in turn. A browser can send that straight from disk, and the hub can read each file in place.

export const DROP_TYPE = 'application/vnd.pitwall.drop';
export const LENGTH_BYTES = 4;

export const MOST_DROPPED = 20_000;
export const LARGEST_DROP = 8 * 2 ** 30;
/** What any request to a hub may hold. */
export const LARGEST_OVERLAY = 8 * 2 ** 20;

export interface DroppedFile {
  /** Its folders and its name, parted by slashes. */
  path: string;
  file: Blob;
}

export function dropBody(files: readonly DroppedFile[], rest: object = {}): Blob {
  const listed = files.map(({ path, file }) => ({ path, size: file.size }));
  const manifest = new Blob([JSON.stringify({ ...rest, files: listed })]);
  const length = new DataView(new ArrayBuffer(LENGTH_BYTES));
  length.setUint32(0, manifest.size);
  return new Blob([length.buffer, manifest, ...files.map(({ file }) => file)], { type: DROP_TYPE });
}

/** The files and folders that the user took hold of. A folder keeps its slash, so that none passes for `inferencex`. */
export const topsOf = (files: readonly { path: string }[]): string[] => [
  ...new Set(files.map(({ path }) => path.replace(/\/.*/s, '/'))),
];
