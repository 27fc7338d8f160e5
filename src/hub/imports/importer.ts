// Imports uploads one at a time, each on a thread of its own.
import { Worker } from 'node:worker_threads';
import { type ErrorCode, PitwallError } from '../../core/errors.ts';
import type { ImportReport } from '../../core/import-report.ts';
import { packagePath } from '../../machine/paths.ts';
import type { Tidings } from '../../services/upload/messages.ts';
import type { Delivery } from './thread.ts';

export interface Watching {
  /** The file that is being stored is rolled back, and those before it are kept. */
  signal: AbortSignal;
  onProgress(message: string): void;
}

async function onThread(delivery: Delivery, { signal, onProgress }: Watching): Promise<ImportReport> {
  signal.throwIfAborted();
  const thread = new Worker(packagePath('dist', 'hub/imports/thread.js'), { workerData: delivery, execArgv: [] });
  signal.addEventListener('abort', () => thread.postMessage('stop'));
  return new Promise<ImportReport>((resolve, reject) => {
    thread.on('error', reject).on('message', (tidings: Tidings) => {
      if ('progress' in tidings) onProgress(tidings.progress);
      else if ('report' in tidings) resolve(tidings.report);
      else reject(new PitwallError(tidings.error.code as ErrorCode, tidings.error.message));
    });
  }).finally(() => thread.terminate());
}

export class Importer {
  #turn: Promise<unknown> = Promise.resolve();

  run(delivery: Delivery, watching: Watching): Promise<ImportReport> {
    watching.onProgress('Waiting for the hub');
    const report = this.#turn.then(() => onThread(delivery, watching));
    this.#turn = report.catch(() => {});
    return report;
  }
}
