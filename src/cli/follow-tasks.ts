// Waits for a hub's tasks, with their progress on standard error.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Task } from '../core/fleet/task.ts';
import { oneLine } from '../core/text.ts';
import type { HubClient } from '../services/hub-client/find.ts';
import { interruption } from './interrupt.ts';
import { isInteractive, note } from './terminal.ts';
import { bar } from './views/progress.ts';
import { rowsOf } from './wrap.ts';

const POLL_MS = 200;
const MOST_ROWS = 12;
const FORGOTTEN = 'The hub has restarted. Run this again, which goes on from where it was.';

const isRunning = ({ status }: Task): boolean => status === 'running';
const stepOf = ({ machine, subject, detail }: Task): string =>
  oneLine(`${machine}: ${subject}: ${detail ?? 'Starting'}`);

/** A terminal gets bars that are drawn over, and a log a line for each new step. */
function display(): (running: Task[]) => void {
  const { stderr } = process;
  const steps = new Map<string, string | null>();
  let drawn = 0;
  return (running): void => {
    if (!isInteractive(stderr)) {
      for (const task of running) {
        if (task.detail !== null && steps.get(task.id) !== task.detail) note(stepOf(task));
        steps.set(task.id, task.detail);
      }
      return;
    }
    const rows = running
      .toSorted((a, b) => Number(b.progress !== null) - Number(a.progress !== null))
      .flatMap((task) => [stepOf(task), ...(task.progress ? [bar({ ...task.progress, unit: 'bytes' })] : [])])
      .slice(0, Math.min(MOST_ROWS, (stderr.rows || 24) - 1))
      .map((row) => rowsOf(row, (stderr.columns || 80) - 1)[0]);
    stderr.write(`${drawn > 0 ? `\x1b[${drawn}A` : ''}\r\x1b[J${rows.map((row) => `${row}\n`).join('')}`);
    drawn = rows.length;
  };
}

/** Returns them as they ended. Ctrl-C cancels them. */
export async function followTasks(hub: HubClient, started: Task[]): Promise<Task[]> {
  const [signal, show] = [interruption(), display()];
  let tasks = started;
  try {
    while (tasks.some(isRunning)) {
      show(tasks.filter(isRunning));
      if (signal.aborted) {
        await Promise.allSettled(
          tasks.filter(isRunning).map(({ id }) => hub.request('POST', `/api/tasks/${id}/cancel`)),
        );
      }
      await sleep(POLL_MS);
      const now = new Map(
        (await hub.request<{ tasks: Task[] }>('GET', '/api/tasks')).tasks.map((one) => [one.id, one]),
      );
      tasks = tasks.map((task) =>
        isRunning(task) ? (now.get(task.id) ?? { ...task, status: 'failed', error: FORGOTTEN }) : task,
      );
    }
    return tasks;
  } finally {
    show([]);
  }
}
