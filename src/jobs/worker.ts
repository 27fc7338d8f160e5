// The entry point of the timing process. See isolate.ts for the other side.
import type { JobEvent } from '../core/events.ts';
import { joinParent } from '../machine/supervisor.ts';
import type { FromWorker, ToWorker } from './isolate.ts';
import { runJob } from './run-job.ts';

const BATCH = 500;
const cancellation = new AbortController();

function emit(event: JobEvent): void {
  if (event.type !== 'result') {
    send(event);
    return;
  }
  for (let start = 0; start < event.requests.length; start += BATCH) {
    send({ type: 'records', records: event.requests.slice(start, start + BATCH) });
  }
  send({ ...event, requests: [] });
}

const send = joinParent<ToWorker, FromWorker>(async (message) => {
  if (message.type === 'cancel') return cancellation.abort();
  await runJob({ ...message.order, ...message.workbench, emit, signal: cancellation.signal });
  send({ type: 'finished' });
});
