// One task of the array, on its node. It runs the job code of a local plan, and opens no store.
import { join } from 'node:path';
import { PitwallError } from '../../core/errors.ts';
import type { JobEvent } from '../../core/events.ts';
import type { Problem } from '../../core/machine.ts';
import type { Lane } from '../../core/spec.ts';
import type { Emit } from '../../jobs/job.ts';
import { metered } from '../../jobs/metering/metered.ts';
import { surveyMachine } from '../../machine/machine.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { runTask } from '../plan/task.ts';
import { withInstruments } from '../record/instruments.ts';
import { standingAmong } from './delivery.ts';
import { type Mark, RunFolder } from './folder.ts';
import { BEAT_MS, rigOfTask } from './node.ts';
import { takeOrder } from './order.ts';
import { Outlet } from './outlet.ts';
import { hubOf } from './to-hub.ts';

/** Returns whether every point is ok. A task that is stopped leaves its other points to be judged by Slurm's reason. */
export async function runSlurmTask(stopped: AbortSignal, log: (line: string) => void): Promise<boolean> {
  const { env } = process;
  const order = takeOrder(env);
  const { run, submission, sampling } = order;
  const task = Number(env.SLURM_ARRAY_TASK_ID);
  const lanes = submission.tasks.find((one) => one.task === task)?.lanes;
  if (!lanes) throw new PitwallError('usage', `Run ${run.id} has no task ${task}. Let Pitwall submit the script.`);
  if (run.pitwall_version !== pitwallVersion()) {
    const problem = `This node has Pitwall ${pitwallVersion()}, and the run is of ${run.pitwall_version}.`;
    throw new PitwallError('usage', `${problem} Use one version throughout, and run the plan again.`);
  }
  const hub = submission.hub && (await hubOf(submission.hub));
  // The plan's servers inherit this environment.
  delete env.PITWALL_TOKEN;

  const { machine: detected, problems } = await surveyMachine();
  const rig = rigOfTask(detected, env);
  const restarts = Number(env.SLURM_RESTART_COUNT) || 0;
  const when = {
    slurm_job: `${env.SLURM_ARRAY_JOB_ID}_${task}`,
    slurm_round: submission.round,
    slurm_restarts: restarts,
  };
  const folder = new RunFolder(submission.folder);
  const own = (await folder.results()).filter(({ lane, status }) => lanes.includes(lane) && status === 'ok');
  const done = standingAmong(own);
  log(`Task ${task} of run ${run.id} starts on ${rig.machine.name}, with ${done.length} of its points done.`);
  const onProblem = ({ severity, message }: Problem): void => (severity === 'note' ? undefined : log(message));
  problems.forEach(onProblem);

  const mark: Mark = { node: rig.machine, restarts, started_ms: Date.now(), seen_ms: 0, doing: '', finished: false };
  let marked = Promise.resolve();
  const save = (): Promise<void> => folder.setMark(submission.round, task, { ...mark, seen_ms: Date.now() });
  const beat = (): Promise<void> => (marked = marked.then(save).catch(() => {}));
  await save();
  const beating = setInterval(beat, BEAT_MS);

  const fault = new AbortController();
  const signal = AbortSignal.any([stopped, fault.signal]);
  const outlet = new Outlet({ order, task, when, node: rig.machine, folder, hub, done, signal, log });
  let handled = Promise.resolve();
  const emit: Emit = (event: JobEvent): Promise<void> => {
    if (event.type === 'phase' && event.phase !== mark.doing) {
      mark.doing = event.phase;
      void beat();
    }
    handled = handled.then(() => outlet.handle(event)).catch((error) => fault.abort(error));
    return handled;
  };

  const engines = lanes.map((lane) => run.spec.lanes[lane] as Lane);
  const bench = { run_id: run.id, date: run.started_at.slice(0, 10), machine: rig.machine, rig, done, signal };
  try {
    await withInstruments(rig, sampling, engines, onProblem, (instruments) =>
      metered(instruments, run.spec.lanes, emit, async (emitMetered) => {
        const setting = {
          isMetered: instruments !== null,
          logFolder: join(folder.path, 'logs'),
          mayLinger: restarts > 0,
        };
        for (const group of order.tasks.filter(([{ lane }]) => lanes.includes(lane))) {
          await runTask(group, { ...bench, ...setting, emit: emitMetered });
        }
      }),
    );
  } finally {
    await handled;
    clearInterval(beating);
    outlet.close();
  }
  mark.finished = !signal.aborted;
  await beat();
  fault.signal.throwIfAborted();
  if (mark.finished) await outlet.finish();
  else log('It was told to stop. Its finished points are kept.');
  return mark.finished && !outlet.hasFailure;
}
