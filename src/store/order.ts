// Orders that both databases give alike. Without one, SQLite's rows come as its index has them, and PostgreSQL's anyhow.
import type { OrderByItemBuilder, SelectQueryBuilder, StringReference } from 'kysely';
import { byText } from '../core/lists.ts';
import type { ResultsTable } from './schema.ts';

/** As SQLite has them unasked, and PostgreSQL does not. */
const nullsFirst = (order: OrderByItemBuilder): OrderByItemBuilder => order.asc().nullsFirst();

/** For `$call`, with columns that may be null. It keeps PostgreSQL from reading in an index's order, so sort few rows. */
export function orderedBy<DB, TB extends keyof DB, O>(
  columns: readonly NoInfer<StringReference<DB, TB>>[],
): (query: SelectQueryBuilder<DB, TB, O>) => SelectQueryBuilder<DB, TB, O> {
  return (query) => columns.reduce((sorted, column) => sorted.orderBy(column, nullsFirst), query);
}

/** Sorts in place. A database would first copy each row, figures and all. */
export function oldestFirst<Row extends Pick<ResultsTable, 'date' | 'run_id'> & { id?: string }>(rows: Row[]): Row[] {
  return rows.sort((a, b) => byText(a.date, b.date) || byText(a.run_id, b.run_id) || byText(a.id ?? '', b.id ?? ''));
}
