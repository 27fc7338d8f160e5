// The entry point of a query's process. Nothing can interrupt SQLite, so it runs on a thread while this one watches
// the clock, the memory and the parent.
import { Worker } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { packagePath } from '../../machine/paths.ts';
import { joinParent } from '../../machine/supervisor.ts';
import { MOST_MEMORY } from './limits.ts';
import type { Answer, Query } from './query.ts';

const REMEDY = 'Filter or aggregate sooner, and check that each join has a condition and each recursion an end.';

function run(query: Query): void {
  const stop = (limit: string): void => send({ error: `The query was stopped at the limit of ${limit}. ${REMEDY}` });
  const thread = new Worker(packagePath('dist', 'store/views/query-thread.js'), { workerData: query });
  thread.on('error', (error) => send({ error: `The query failed (${messageOf(error)}). ${REMEDY}` }));
  thread.on('message', (message: Answer | 'started') => {
    if (message === 'started') setTimeout(stop, 1000 * query.seconds, `${query.seconds} s on its time`);
    else send(message);
  });
  // This build of SQLite keeps no count of its heap, and so heeds no limit on it.
  setInterval(() => process.memoryUsage.rss() > MOST_MEMORY && stop(`${MOST_MEMORY / 2 ** 20} MiB on its memory`), 20);
}

const send = joinParent<Query, Answer>(run);
