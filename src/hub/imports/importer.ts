// Does imports one at a time, each on a thread of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type ErrorCode, PitwallError } from '../../core/errors.ts';
import { describeMachine } from '../../machine/machine.ts';
import { packagePath } from '../../machine/paths.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Word } from './thread.ts';
import type { OutcomeOf, Work } from './work.ts';

const LOOK_MS = 500;

export interface Watching {
  /** The file that is being stored is rolled back, and those before it are kept. */
  signal: AbortSignal;
  onProgress(message: string): void;
}

async function onThread<W extends Work>(work: W, { signal, onProgress }: Watching): Promise<OutcomeOf<W>> {
  signal.throwIfAborted();
  onProgress('Starting');
  const thread = new Worker(packagePath('dist', 'hub/imports/thread.js'), { workerData: work, execArgv: [] });
  signal.addEventListener('abort', () => thread.postMessage('stop'));
  return new Promise<OutcomeOf<W>>((resolve, reject) => {
    thread.on('error', reject).on('message', (word: Word) => {
      if ('progress' in word) onProgress(word.progress);
      else if ('outcome' in word) resolve(word.outcome as OutcomeOf<W>);
      else reject(new PitwallError(word.error.code as ErrorCode, word.error.message));
    });
  }).finally(() => thread.terminate());
}

/** Ends early, by throwing, for one that is cancelled while it waits. */
function turnOrAbort(turn: Promise<unknown>, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    turn.then(resolve);
  });
}

export class Importer {
  readonly #fleet: Fleet;
  #turn: Promise<unknown> = Promise.resolve();
  #unfinished = 0;

  constructor(fleet: Fleet) {
    this.#fleet = fleet;
  }

  get isIdle(): boolean {
    return this.#unfinished === 0;
  }

  run<W extends Work>(work: W, watching: Watching): Promise<OutcomeOf<W>> {
    watching.onProgress('Waiting for the hub');
    this.#unfinished++;
    const outcome = turnOrAbort(this.#turn, watching.signal)
      .then(() => this.#untimed(watching))
      .then(() => onThread(work, watching))
      .finally(() => this.#unfinished--);
    this.#turn = Promise.allSettled([this.#turn, outcome]).then(() => {});
    return outcome;
  }

  /** For a caller that shows no progress, and so is refused where an import would wait for a run. */
  async runSoon<W extends Work>(work: W, signal: AbortSignal): Promise<OutcomeOf<W>> {
    const isTimed = await this.#timing();
    if (isTimed()) {
      const problem = "The hub's machine is being measured, and this would slow it.";
      throw new PitwallError('busy', `${problem} Try again when the run has ended.`);
    }
    return this.run(work, { signal, onProgress: (): void => {} });
  }

  /** An import takes a whole core, which its sender cannot know is being measured. Gives a way to ask again. */
  async #timing(): Promise<() => boolean> {
    const fleet = this.#fleet;
    if (fleet.busy.size === 0) return (): boolean => false;
    const host = fleet.own ?? (await describeMachine());
    const here = (await fleet.members()).filter(({ isOwn, seen }) => isOwn || seen?.machine.id === host.id);
    return (): boolean => here.some(({ id }) => fleet.busy.has(id));
  }

  async #untimed({ signal, onProgress }: Watching): Promise<void> {
    const isTimed = await this.#timing();
    while (isTimed()) {
      onProgress("Waiting for the run on the hub's machine to end");
      await sleep(LOOK_MS, null, { signal });
    }
  }
}
