// The part of `pitwall engines` that goes through a hub.
import { setTimeout as sleep } from 'node:timers/promises';
import type { EngineInfo } from '../core/catalog.ts';
import { PitwallError } from '../core/errors.ts';
import { type ControlOrder, type ControlReport, engineNameSchema, type Step } from '../core/fleet/control.ts';
import type { MemberView } from '../core/fleet/member.ts';
import type { Task } from '../core/fleet/task.ts';
import { formatMs } from '../core/format.ts';
import { listSome, oneLine, visible } from '../core/text.ts';
import { findHub, type HubChoice, type HubClient, needHub } from '../services/hub-client/find.ts';
import { interruption } from './interrupt.ts';
import { statusLine } from './status-line.ts';
import { note, paint, print, printJson } from './terminal.ts';

interface Options extends HubChoice {
  on?: string;
  json?: boolean;
}

const POLL_MS = 150;

/** Of a log after a reset that went well. A failure gets all that there is. */
const LINES_SHOWN = 10;

const STYLES = { ok: 'green', failed: 'red', skipped: 'dim', running: 'dim' } as const;

async function pathOf(hub: HubClient, on: string | undefined, engine?: string): Promise<string> {
  if (on?.trim() === '') throw new PitwallError('usage', "--on needs a machine's name. `pitwall machines` lists them.");
  if (on !== undefined) return `/api/machines/${encodeURIComponent(on)}/engines`;
  const { machines } = await hub.request<{ machines: MemberView[] }>('GET', '/api/machines?probe=false');
  const own = machines.find((machine) => machine.own);
  const holders = machines.filter(({ engines }) => engines.some(({ control }) => engine && control?.name === engine));
  if (holders.length > 0 && !holders.some((machine) => machine.own)) {
    const names = listSome(holders.map(({ name }) => name));
    throw new PitwallError('usage', `There is an engine named ${engine} on ${names}. Name the machine with --on.`);
  }
  if (!own) throw new PitwallError('usage', "The hub's own machine runs no jobs. Name another with --on.");
  return pathOf(hub, own.id);
}

export async function enginesOn(options: Options): Promise<EngineInfo[]> {
  const hub = await needHub(options);
  return (await hub.request<{ engines: EngineInfo[] }>('GET', await pathOf(hub, options.on))).engines;
}

/** What the hub on this data folder says of the engines in its file. Empty when none is running. */
export async function controlledHere(): Promise<EngineInfo[]> {
  const hub = await findHub({});
  if (!hub) return [];
  const { engines } = await hub.request<{ engines: EngineInfo[] }>('GET', await pathOf(hub, undefined));
  return engines.filter(({ control }) => control);
}

function stepLine({ name, status, detail, ms }: Step): string {
  // The error, which comes last, says why a step failed.
  const said = status === 'failed' ? '' : oneLine(detail ?? '');
  const time = (ms === null ? '' : formatMs(ms)).padStart(8);
  return `${paint(STYLES[status], status.padEnd(7), process.stderr)}  ${oneLine(name).padEnd(13)}  ${time}  ${said}`.trimEnd();
}

/** Prints each step as it ends. Ctrl-C cancels the task, which is still followed to its end. */
async function follow(hub: HubClient, { id }: Task): Promise<Task> {
  const path = `/api/tasks/${id}`;
  interruption().addEventListener('abort', () => void hub.request('POST', `${path}/cancel`, {}).catch(() => {}));
  const status = statusLine();
  let printed = 0;
  for (;;) {
    const { task } = await hub.request<{ task: Task }>('GET', path);
    const { steps = [], log_tail = '' } = (task.outcome ?? {}) as Partial<ControlReport>;
    const ended = steps.filter((step) => step.status !== 'running');
    if (ended.length > printed || task.status !== 'running') status.clear();
    for (const step of ended.slice(printed)) note(stepLine(step));
    printed = ended.length;
    if (task.status !== 'running') return task;
    status.show(`${task.detail ?? 'Waiting its turn'}…  ${log_tail.split('\n').at(-1)}`);
    await sleep(POLL_MS);
  }
}

function noteLog(lines: readonly string[]): void {
  if (lines.join('') === '') return;
  note('\nIts log ends:');
  for (const line of lines) note(paint('dim', `  ${visible(line)}`, process.stderr));
  note('');
}

export async function controlEngine(wish: Omit<ControlOrder, 'id'>, options: Options): Promise<void> {
  const { engine, action, warmth } = wish;
  if (!engineNameSchema.safeParse(engine).success) {
    throw new PitwallError('usage', "Give the engine's name in its agent's file, such as ollama, and not its address.");
  }
  const hub = await needHub(options);
  const path = `${await pathOf(hub, options.on, engine.toLowerCase())}/${engine}/${action}`;
  const task = await follow(hub, (await hub.request<{ task: Task }>('POST', path, warmth)).task);
  const report = task.outcome as ControlReport | null;
  const log = report?.log_tail.split('\n') ?? [];
  if (options.json) await printJson({ task });
  else if (
    task.status === 'failed' &&
    report?.steps.some(({ name, status }) => name === 'Healthy' && status === 'failed')
  ) {
    noteLog(log);
  } else if (action === 'reset') noteLog(log.slice(-LINES_SHOWN));
  if (task.status === 'cancelled') throw new PitwallError('cancelled', 'It was cancelled.');
  if (task.status === 'failed') throw new PitwallError('engine', task.error ?? 'It failed.');
  if (options.json) return;
  // No error follows to explain a step that failed on the way to success, as a probe does before a fallback.
  for (const step of report?.steps ?? []) if (step.status === 'failed') note(oneLine(step.detail ?? '', 2000));
  await print([oneLine(report?.summary ?? 'Done.', 2000)]);
}
