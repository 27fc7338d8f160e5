type Key = string | number | null;

/** Compares by each key in turn, the same in every locale. Null comes first. */
export function by<T>(...keys: ((item: T) => Key)[]): (a: T, b: T) => number {
  return (a, b) => {
    for (const keyOf of keys) {
      const [first, second] = [keyOf(a), keyOf(b)];
      if (first !== second) return second !== null && (first === null || first < second) ? -1 : 1;
    }
    return 0;
  };
}

/** A key that puts later days first. */
export const newestFirst = ({ date }: { date: string }): number => -Number(date.replaceAll('-', ''));

/** One of each, in the order in which they first came. */
export const distinct = <T>(rows: readonly T[]): T[] => [
  ...new Map(rows.map((row) => [JSON.stringify(row), row])).values(),
];
