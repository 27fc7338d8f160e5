import { z } from 'zod';
import { logsNear } from '../../store/dashboard/point.ts';
import { loadRegistry } from '../../store/registry.ts';
import { untilRevised } from '../../store/revision.ts';
import type { Store } from '../../store/schema.ts';
import { attachmentData, attachmentHeads, type Head, idsWithLogs } from '../../store/v1/rows.ts';
import { logsOfJob } from '../dashboard/job-logs.ts';
import { mapResults } from './results.ts';
import { numberFor } from './rows.ts';

const logSchema = z.object({ text: z.string() });

/** By their rows' ids. A script asks for one log after another. */
const loggedResults = untilRevised(
  async (store) => new Map((await idsWithLogs(store)).map((id) => [numberFor(id), id])),
);

async function logsOf(store: Store, id: number): Promise<Head[]> {
  // A log that came from a site's own route is known only by the id that it has there.
  const fetched = (await attachmentHeads(store, 'server_log')).find(({ name }) => name === `benchmark ${id}`);
  if (fetched) return [fetched];
  const [registry, resultId] = [await loadRegistry(store), (await loggedResults(store)).get(id)];
  const [result] = await mapResults(store, registry, resultId ? [resultId] : [], (one) => one);
  return result ? logsOfJob(result, await logsNear(store, result.run_id), registry).logs : [];
}

/** By the `id` of a benchmark row. A job's several logs follow each other, each under its name. */
export async function readServerLog(store: Store, id: number): Promise<string | null> {
  const heads = await logsOf(store, id);
  const texts: string[] = [];
  for (const head of heads) {
    const log = logSchema.safeParse(await attachmentData(store, head)).data;
    if (log) texts.push(heads.length > 1 ? `==> ${head.name} <==\n${log.text}` : log.text);
  }
  return texts.length > 0 ? texts.join('\n') : null;
}
