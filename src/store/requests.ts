import type { RequestRecord } from '../core/result.ts';
import type { Store } from './schema.ts';

const PAGE = 500;

/** The records of these results, in the order of sending, read a page at a time. */
export async function* streamRequests(
  store: Store,
  results: readonly { id: string }[],
): AsyncGenerator<RequestRecord & { result_id: string }> {
  for (const { id } of results) {
    for (let start = 0, more = true; more; start += PAGE) {
      const rows = await store
        .selectFrom('requests')
        .select('record')
        .where('result_id', '=', id)
        .where('position', '>=', start)
        .orderBy('position')
        .limit(PAGE)
        .execute();
      for (const { record } of rows) yield { result_id: id, ...JSON.parse(record) };
      more = rows.length === PAGE;
    }
  }
}
