import type { RunExport, RunWithResults } from '../core/api.ts';
import { safeJson } from '../core/text.ts';
import { streamRequests } from '../store/requests.ts';
import type { Store } from '../store/schema.ts';

/** A `RunExport` as JSON, in pieces, since a long sweep's records may not fit in one string. */
export async function* exportRun(store: Store, { run, results }: RunWithResults): AsyncGenerator<string> {
  const head: Omit<RunExport, 'requests'> = { format: 'pitwall-run/1', run, results };
  yield `${safeJson(head).slice(0, -1)},"requests":[`;
  let separator = '\n';
  for await (const record of streamRequests(store, results)) {
    yield separator + safeJson(record);
    separator = ',\n';
  }
  yield '\n]}\n';
}
