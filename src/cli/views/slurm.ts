// A run on Slurm at the terminal.
import { NOT_TRIED } from '../../core/errors.ts';
import { formatLoad, formatNumber, plural } from '../../core/format.ts';
import { laneNames } from '../../core/lane-names.ts';
import type { Result } from '../../core/result.ts';
import { shellWord } from '../../core/shell-words.ts';
import type { SweepSpec } from '../../core/spec.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { pointsLeft } from '../../services/plan/left.ts';
import type { Collected } from '../../services/slurm/collect.ts';
import type { Watcher } from '../../services/slurm/follow.ts';
import type { TaskView } from '../../services/slurm/lookout.ts';
import type { Batch } from '../../services/slurm/script.ts';
import type { Submitted } from '../../services/slurm/submitted.ts';
import { statusLine } from '../status-line.ts';
import { figure, table, text } from '../table.ts';
import { note } from '../terminal.ts';

interface TaskRow {
  task: number;
  lanes: number[];
  /** Slurm's, or ENDED once it has forgotten. */
  state: string;
  /** Why it waits, or what it is doing. */
  detail: string | null;
  node: string | null;
  restarts: number;
  ok: number;
  /** Null with a search that goes on. */
  points: number | null;
}

const DOING: Record<string, string> = { loading: 'loading', warming: 'warming up', running: 'measuring' };

function rowOf({ run, results }: Collected, { task, lanes, state, mark, isOver }: TaskView): TaskRow {
  const done = results.filter(({ lane, status }) => lanes.includes(lane) && status === 'ok');
  const left = lanes.map((lane) => {
    const spec = run.spec.sweeps[lane] as SweepSpec;
    const count = pointsLeft(
      spec,
      done.filter((result) => result.lane === lane),
    ).length;
    return spec.find_max && count > 0 ? Number.NaN : count;
  });
  const word = state?.state ?? (isOver ? 'ENDED' : 'PENDING');
  return {
    ...{ task, lanes, state: word },
    detail: (word === 'RUNNING' ? DOING[mark?.doing ?? ''] : word === 'PENDING' ? state?.reason : state?.exit) ?? null,
    node: state?.node ?? (isOver ? mark?.node.name : null) ?? null,
    restarts: mark?.restarts ?? 0,
    ok: done.length,
    points: left.reduce((sum, count) => sum + count, done.length) || null,
  };
}

const rowsOf = (look: Collected): TaskRow[] => look.tasks.map((task) => rowOf(look, task));

const stateName = ({ state }: TaskRow): string => state.toLowerCase().replaceAll('_', ' ');

export function slurmJson(
  { submission: { job, round, cluster, folder, plan, hub } }: Submitted,
  look?: Collected,
): object {
  return { job, round, cluster, folder, plan, hub: hub?.url ?? null, ...(look && { tasks: rowsOf(look) }) };
}

export function statusReport(look: Collected): string[] {
  const { run, submission } = look;
  const names = laneNames(run.spec);
  const columns = [
    figure<TaskRow>('Task', ({ task }) => `${task}`),
    text<TaskRow>('Sweeps', ({ lanes }) =>
      listSome(
        lanes.map((lane) => names[lane] ?? ''),
        2,
      ),
    ),
    text<TaskRow>('State', (row) => stateName(row) + (row.detail ? ` (${row.detail})` : '')),
    text<TaskRow>('Node', ({ node }) => node ?? ''),
    figure<TaskRow>('Requeued', ({ restarts }) => (restarts > 0 ? `${restarts}` : '')),
    figure<TaskRow>('Points ok', ({ ok, points }) => (points === null ? `${ok}` : `${ok} / ${points}`)),
  ];
  const where = oneLine(`Its results and logs are in ${submission.folder}.`, 2000);
  return [
    ...table(columns, rowsOf(look)),
    '',
    `Run ${run.id}, job ${submission.job ?? 'unknown'}: ${run.status}. ${where}`,
  ];
}

export function listReport(all: readonly Submitted[]): string[] {
  if (all.length === 0) return ['No run has been submitted to Slurm. `pitwall sweep --plan FILE --slurm` submits one.'];
  const columns = [
    text<Submitted>('Run', ({ run }) => run.id),
    text<Submitted>('Submitted (UTC)', ({ submission }) => submission.submitted_at.slice(0, 16).replace('T', ' ')),
    figure<Submitted>('Job', ({ submission }) => submission.job ?? ''),
    text<Submitted>('Status', ({ run }) => run.status),
    text<Submitted>('Label', ({ run }) => run.label ?? ''),
    text<Submitted>('Plan', ({ submission }) => submission.plan),
  ];
  return table(columns, all);
}

export function submittedLine({ submission: { job, tasks, folder } }: Submitted): string {
  return oneLine(`Submitted job ${job}, an array of ${plural(tasks.length, 'task')}. It delivers to ${folder}.`, 2000);
}

export const howToReturn = (id: string): string =>
  `\`pitwall slurm attach ${id}\` follows it, and \`pitwall slurm cancel ${id}\` ends it.`;

export function batchReport({ script, options }: Batch): string[] {
  const command = ['sbatch', ...options.filter((option) => !script.includes(`#SBATCH ${option}\n`))].map(shellWord);
  // Set-up lines are the user's own, and are shown as they would run.
  return ['', `${oneLine(command.join(' '), 10_000)} would submit:`, '', ...script.trimEnd().split('\n')];
}

function pointLine(result: Result, name: string): string {
  const { status, metrics, machine } = result;
  const gave = `gave ${formatNumber(metrics.output_throughput)} tok/s, ${formatNumber(metrics.median_intvty)} for each user`;
  return oneLine(`${name}: ${formatLoad(result)} ${status === 'ok' ? `${gave}, on ${machine}` : status}`);
}

/** A line for each point and each change of a task's state, and on a terminal one more that is drawn over. */
export function watchSlurm(): Watcher & { clear(): void } {
  const status = statusLine();
  const said = new Map<string, string>();
  function say(key: string, line: string): void {
    if (said.get(key) === line) return;
    said.set(key, line);
    status.clear();
    note(line);
  }
  return {
    clear: status.clear,
    warn: (line): void => say(line, oneLine(line, 2000)),
    onLook(look): void {
      const [names, rows] = [laneNames(look.run.spec), rowsOf(look)];
      for (const result of look.results) {
        const isNews = result.details.slurm_round === look.submission.round && result.status !== 'cancelled';
        if (isNews && !result.error?.startsWith(NOT_TRIED)) say(result.id, pointLine(result, names[result.lane] ?? ''));
      }
      for (const row of rows.filter(({ state }) => state !== 'COMPLETING')) {
        const why = row.state !== 'RUNNING' && row.detail ? ` (${row.detail})` : '';
        say(`${row.task}`, oneLine(`Task ${row.task}: ${stateName(row)}${why}${row.node ? ` on ${row.node}` : ''}`));
      }
      const count = (state: string): number => rows.filter((row) => row.state === state).length;
      const ok = plural(look.results.filter((result) => result.status === 'ok').length, 'point');
      status.show(`${count('RUNNING')} running, ${count('PENDING')} waiting, ${ok} ok. Ctrl-C detaches.`);
    },
  };
}
