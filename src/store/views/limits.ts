// What one answer to an assistant may take.

export const USUAL_ROWS = 200;
export const MOST_ROWS = 5000;
export const USUAL_SECONDS = 10;
export const LONGEST_SQL = 100_000;
export const MOST_MEMORY = 512 * 2 ** 20;

/** Quoted again inside its message, this stays under the 10 MiB at which the SDK's client hangs up. */
export const MOST_BYTES = 4 * 2 ** 20;

/** As many rows as fit both limits. It reads one past them at most. */
export function firstRows<T>(all: Iterable<T>, limit: number): { rows: T[]; truncated: boolean } {
  const rows: T[] = [];
  let bytes = 0;
  for (const row of all) {
    bytes += Buffer.byteLength(JSON.stringify(row)) + 1;
    if (rows.length === limit || bytes > MOST_BYTES) return { rows, truncated: true };
    rows.push(row);
  }
  return { rows, truncated: false };
}
