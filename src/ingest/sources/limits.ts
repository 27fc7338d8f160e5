// docs/importing.md gives these figures too.
const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** One file: a zip's entry, what a `.gz` holds, a pipe or a download. */
export const LARGEST_FILE = 8 * GIB;
/** All that comes out of one archive, with the archives in it. */
export const MOST_UNPACKED = 32 * GIB;
export const MOST_ENTRIES = 100_000;
/** Archives within archives, the outermost included. */
export const DEEPEST_ARCHIVE = 4;
/** Rows that are all alike shrink by under 300 times, and padding by 1,000. */
export const MOST_EXPANSION = 500;
/** Up to this size, a file may have shrunk by any amount. */
export const SMALL_FILE = 16 * MIB;
/** The same, for an archive as a whole. */
export const SMALL_ARCHIVE = 256 * MIB;
/** An artifact of server logs or GPU metrics, as zipped. */
export const LARGEST_LOGS = 32 * MIB;
/** A listing, which is read into memory. */
export const LARGEST_LISTING = 64 * MIB;

export function sizeText(limit: number): string {
  return limit % GIB === 0 ? `${limit / GIB} GiB` : `${Math.round(limit / MIB)} MiB`;
}
