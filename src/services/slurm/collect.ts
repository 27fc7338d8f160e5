import type { RunWithResults } from '../../core/api.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import type { RawResult } from '../../core/result.ts';
import { markSwept } from '../../store/plans.ts';
import { resultsOfLane, resultsOfRuns } from '../../store/results.ts';
import { endRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import type { Submission } from '../../store/slurm.ts';
import { endingOf } from '../record/record-run.ts';
import { RunFolder } from './folder.ts';
import { Lookout, type TaskView } from './lookout.ts';
import { checkStandpoint, type Submitted, submitted } from './submitted.ts';
import { takeDelivery } from './take.ts';
import { hubOf, sendResults, sendRun } from './to-hub.ts';
import { standInsFor } from './verdict.ts';

export type Collected = RunWithResults & Submitted & { tasks: TaskView[] };

export class Collector {
  readonly #store: Store;
  readonly #id: string;
  readonly #warn: (line: string) => void;
  readonly #taken = new Set<string>();
  readonly #lookout = new Lookout();
  #isChecked = false;

  constructor(store: Store, id: string, warn: (line: string) => void) {
    this.#store = store;
    this.#id = id;
    this.#warn = warn;
  }

  async #take(folder: RunFolder): Promise<void> {
    for (const name of await folder.list('results')) {
      if (this.#taken.has(name)) continue;
      await takeDelivery(this.#store, this.#id, folder.read(name)).catch((error) => {
        if (!(error instanceof PitwallError && error.code === 'bad_file')) throw error;
        this.#warn(`${folder.path}/results/${name} is left out. ${error.message}`);
      });
      this.#taken.add(name);
    }
  }

  async #judge({ run, submission }: Submitted, view: TaskView, folder: RunFolder): Promise<void> {
    const { round } = submission;
    const stored: RawResult[] = [];
    for (const lane of view.lanes) stored.push(...(await resultsOfLane(this.#store, run.id, lane)));
    const log = { path: folder.logOf(round, view.task), tail: await folder.logTail(round, view.task) };
    const period = { from: Date.now(), to: Date.now() };
    for (const result of standInsFor(run, submission, { ...view, log }, stored)) {
      await folder.keep({ run, result, period, node: view.mark?.node, spans: [], samples: [], records: [] });
    }
  }

  /** A run ends when its last task did, however much later that is learnt. A task that is requeued opens it again. */
  #settle({ round, submitted_at }: Submission, tasks: readonly TaskView[]): Promise<void> {
    return this.#store.transaction().execute(async (store) => {
      const { run, submission } = await submitted(store, this.#id);
      if (submission.round !== round) return;
      if (!tasks.every(({ isOver }) => isOver)) {
        if (run.status !== 'running') await endRun(store, { ...run, status: 'running', error: null, ended_at: null });
        return;
      }
      const results = await resultsOfRuns(store, [run.id]);
      const isCancelled = submission.cancelled && results.some(({ status }) => status !== 'ok');
      const times = tasks.map(({ mark }) => mark?.seen_ms ?? 0);
      const ended_at = new Date(Math.max(Date.parse(submitted_at), ...times)).toISOString();
      const ended = { ...run, ...endingOf(results, null, isCancelled), ended_at };
      if (ended.status !== run.status || ended.error !== run.error) await endRun(store, ended);
      if (!isCancelled) await markSwept(store, run.id, ended_at);
    });
  }

  async #tellHub({ run, submission: { hub: named } }: Submitted, folder: RunFolder): Promise<void> {
    if (named === null) return;
    try {
      const hub = await hubOf(named);
      await sendResults(hub, run, folder);
      if (run.status !== 'running') await sendRun(hub, run);
    } catch (error) {
      this.#warn(
        `The hub has not been sent everything. ${messageOf(error)} Then \`pitwall slurm status ${run.id}\` sends it.`,
      );
    }
  }

  /** Slurm is asked before the folder is read, so that a task is judged only with all that it wrote. */
  async collect(): Promise<Collected> {
    const before = await submitted(this.#store, this.#id);
    if (!this.#isChecked) await checkStandpoint(before);
    this.#isChecked = true;
    const folder = new RunFolder(before.submission.folder);
    const tasks = await this.#lookout.tasks(before, folder).finally(() => this.#take(folder));
    // It may have been cancelled while Slurm was asked.
    const now = await submitted(this.#store, this.#id);
    if (now.submission.round !== before.submission.round) return this.collect();
    for (const view of tasks) if (view.isOver) await this.#judge(now, view, folder);
    await this.#take(folder);
    await this.#settle(now.submission, tasks);
    const after = await submitted(this.#store, this.#id);
    await this.#tellHub(after, folder);
    return { ...after, tasks, results: await resultsOfRuns(this.#store, [this.#id]) };
  }
}
