// How many of a run's jobs succeeded on each kind of hardware. Each kind is an attachment of its own.
import { canonical } from '../../../core/canonical.ts';
import { isObject } from '../../../core/json.ts';
import { type Item, itemsOf, type Json, type JsonFormat, RowError, type RowReader } from '../../format.ts';
import { digestOf } from '../../identity.ts';
import type { Input } from '../../input.ts';
import { countOf, nameOf } from '../../values.ts';
import { lowered } from './keys.ts';
import { harnessCredit, type Place, publishedCredit, timeOfRow } from './origin.ts';

interface Stats {
  hardware: string;
  n_success: number;
  total: number;
}

export function statsOf(row: Json): Stats {
  const hardware = nameOf(row.hardware, 'hardware')?.toLowerCase();
  const [n_success, total] = [countOf(row.n_success, 'n_success'), countOf(row.total, 'total')];
  if (!hardware || n_success === null || total === null) throw new RowError('It needs hardware, n_success and total.');
  if (n_success > total) throw new RowError(`${hardware} has ${n_success} successes in only ${total} jobs.`);
  return { hardware, n_success, total };
}

export function statsItem(data: Stats, name: string, date: string | null, place: Place): Item {
  return { type: 'attachment', attachment: { kind: 'run_stats', name, date, data }, ...place };
}

export const RUN_STATS: JsonFormat = {
  name: 'inferencex-run-stats',
  detect(row: Json): boolean {
    const values = Object.values(row);
    return values.length > 0 && values.every(isObject) && values.some((one) => 'n_success' in lowered(one));
  },
  reader:
    (input: Input): RowReader =>
    (row: Json, number: number): Item[] => {
      const all: Stats[] = [];
      const refused = Object.entries(row).flatMap(([hardware, counts]) =>
        itemsOf(number, () => {
          all.push(statsOf({ ...lowered(counts as Json), hardware }));
          return [];
        }),
      );
      // Runs often share one GPU's counts, so those of no known run are told apart by all that came with them.
      const file = input.run ? '' : ` ${digestOf(all.map(canonical).sort().join(), 8)}`;
      const place = { row: number, credit: harnessCredit(input) };
      return [...all.map((stats) => statsItem(stats, stats.hardware + file, null, place)), ...refused];
    },
};

/** The API names no run, so equal rows are different runs of one day, and are numbered. */
export const RELIABILITY: JsonFormat = {
  name: 'inferencex-api-reliability',
  detect: (row: Json): boolean => 'hardware' in row && 'n_success' in row,
  reader(input: Input): RowReader {
    const seen = new Map<string, number>();
    return (row: Json, number: number): Item[] => {
      const stats = statsOf(row);
      const date = timeOfRow(row)?.slice(0, 10) ?? null;
      const key = `${date} ${stats.hardware} ${stats.n_success}/${stats.total}`;
      const occurrence = (seen.get(key) ?? 0) + 1;
      seen.set(key, occurrence);
      return [statsItem(stats, `${key} #${occurrence}`, date, { row: number, credit: publishedCredit(input) })];
    };
  },
};
