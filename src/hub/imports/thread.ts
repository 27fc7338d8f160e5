// The entry point of an import's thread, so that the hub goes on answering browsers and agents.
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { ErrorReply } from '../../core/api.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { Scratch } from '../../ingest/sources/scratch.ts';
import { homePath } from '../../machine/home.ts';
import { openStore } from '../../store/open.ts';
import { perform, type Work } from './work.ts';

export type Word = { progress: string } | { outcome: unknown } | ErrorReply;

const port = parentPort as MessagePort;
const tell = (word: Word): void => port.postMessage(word);

async function run(work: Work, signal: AbortSignal): Promise<unknown> {
  const store = await openStore(homePath());
  const scratch = new Scratch();
  try {
    return await perform(work, { store, scratch, signal, onProgress: (progress): void => tell({ progress }) });
  } finally {
    scratch.remove();
    await store.destroy();
  }
}

// Any message stops it.
const stop = new AbortController();
port.once('message', () => stop.abort());
try {
  tell({ outcome: await run(workerData, stop.signal) });
} catch (error) {
  tell({ error: { code: error instanceof PitwallError ? error.code : 'internal', message: messageOf(error) } });
}
