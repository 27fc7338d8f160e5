// Imports uploads one at a time, each on a thread of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type ErrorCode, PitwallError } from '../../core/errors.ts';
import type { ImportReport } from '../../core/import-report.ts';
import { describeMachine } from '../../machine/machine.ts';
import { packagePath } from '../../machine/paths.ts';
import type { Tidings } from '../../services/upload/messages.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Delivery } from './thread.ts';

const LOOK_MS = 500;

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
  readonly #fleet: Fleet;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  run(delivery: Delivery, watching: Watching): Promise<ImportReport> {
    watching.onProgress('Waiting for the hub');
    const report = this.#turn.then(() => this.#untimed(watching)).then(() => onThread(delivery, watching));
    this.#turn = report.catch(() => {});
    return report;
  }

  /** An import takes a whole core, which its sender cannot know is being measured. */
  async #untimed({ signal, onProgress }: Watching): Promise<void> {
    const fleet = this.#fleet;
    if (fleet.busy.size === 0) return;
    const host = fleet.own ?? (await describeMachine());
    const here = (await fleet.members()).filter(({ isOwn, seen }) => isOwn || seen?.machine.id === host.id);
    while (here.some(({ id }) => fleet.busy.has(id))) {
      onProgress("Waiting for the run on the hub's machine to end");
      await sleep(LOOK_MS, null, { signal });
    }
  }
}
