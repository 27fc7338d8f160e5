// The targets, for one database that holds a short history and a long one.
import { readFileSync } from 'node:fs';
import { BIN, type Finding, quantile, run, whole } from '../support.ts';
import { type Hub, withHub } from '../with-hub.ts';
import { NEW_GPU } from './nights.ts';
import { ask, askAfresh, CURVES, TARGETED, WHOLE_HISTORY } from './questions.ts';

export interface History {
  /** What names its store. */
  env: NodeJS.ProcessEnv;
  nights: number;
}

const [WARM_UP, ROUNDS, READERS] = [5, 60, 50];

export async function command<T>({ env }: History, ...args: string[]): Promise<T> {
  return JSON.parse((await run(process.execPath, [BIN, ...args, '--json'], { env })).stdout);
}

/** Turn about, since a machine's speed drifts. */
async function latencies(hubs: Hub[], histories: History[]): Promise<Finding[]> {
  const times = TARGETED.map(() => hubs.map((): number[] => []));
  for (let round = -WARM_UP; round < ROUNDS; round++) {
    for (const [at, [, path]] of TARGETED.entries()) {
      for (const [size, hub] of hubs.entries()) {
        const { ms } = await askAfresh(hub, path((histories[size] as History).nights - 1));
        if (round >= 0) times[at]?.[size]?.push(ms);
      }
    }
  }
  return TARGETED.map(([name], at) => {
    const [short = [], long = []] = times[at] ?? [];
    const [before, after] = [quantile(short, 0.95), quantile(long, 0.95)];
    const growth = `${(after / before).toFixed(1)}× the short history's ${whole(before)}`;
    return {
      name,
      measured: `${whole(after)} ms at p95 (median ${whole(quantile(long, 0.5))}), ${growth}`,
      target: '100 ms, 2×',
      met: after <= 100 && after <= 2 * before,
    };
  });
}

async function registryChange(hub: Hub, history: History): Promise<Finding> {
  const shows = async (key: string): Promise<boolean> =>
    (await ask(hub, CURVES, 'GET', 'identity')).body.includes(`"hardware":"${key}"`);
  const times: number[] = [];
  for (let round = 0; round < 5; round++) {
    if (!(await shows(NEW_GPU))) throw new Error(`${NEW_GPU} is not among the curves.`);
    const start = performance.now();
    await command(history, 'add', 'gpu', 'acme', '--alias', NEW_GPU);
    times.push((await shows('acme')) ? performance.now() - start : Number.POSITIVE_INFINITY);
    await command(history, 'registry', 'remove', 'gpu', 'acme');
  }
  const slowest = Math.max(...times);
  const name = 'From starting `add gpu` to curves with its name, slowest of 5';
  return { name, measured: `${whole(slowest)} ms`, target: '1,000 ms', met: slowest <= 1000 };
}

/** Each asks again as soon as it has its answer. */
async function readersInImport(hub: Hub, history: History, files: string): Promise<Finding> {
  const [times, errors] = [[] as number[], [] as unknown[]];
  let isOver = false;
  async function reader(_: unknown, first: number): Promise<void> {
    for (let at = first; !isOver; at++) {
      const [, path] = TARGETED[at % TARGETED.length] as (typeof TARGETED)[number];
      await ask(hub, path(history.nights - 1)).then(
        ({ ms }) => times.push(ms),
        (error) => errors.push(error),
      );
    }
  }
  const readers = Array.from({ length: READERS }, reader);
  const { new: added } = await command<{ new: number }>(history, 'import', files).finally(() => {
    isOver = true;
  });
  await Promise.all(readers);
  if (errors.length > 0) console.error(errors[0]);
  return {
    name: `${READERS} readers during an import of ${whole(added)}`,
    measured: `${errors.length} errors in ${whole(times.length)} replies, ${whole(quantile(times, 0.95))} ms at p95`,
    target: 'no error',
    met: errors.length === 0 && added > 0,
  };
}

/** Since it started. Only Linux tells. */
const peakOf = ({ pid }: Hub): number =>
  (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6;

async function wholeHistory([name, path]: (typeof WHOLE_HISTORY)[number], { env, nights }: History): Promise<Finding> {
  return withHub(async (hub) => {
    const [{ ms, body }, peak] = [await askAfresh(hub, path(nights - 1)), peakOf(hub)];
    const measured = `${whole(peak)} MB at the hub's peak; ${(ms / 1000).toFixed(1)} s, ${(body.length / 1e6).toFixed(1)} MB gzipped`;
    return { name: `${name}, on a new hub`, measured, target: 'under 300 MB', met: peak < 300 };
  }, env);
}

/** `later` are files of the nights that follow the long history. */
export async function trials(short: History, long: History, later: string): Promise<Finding[]> {
  const found = await withHub(async (hub) => {
    const timed = await withHub((other) => latencies([other, hub], [short, long]), short.env);
    const others = [await registryChange(hub, long), await readersInImport(hub, long, later)];
    const peak = peakOf(hub);
    const memory = { name: "The hub's peak in all that", measured: `${whole(peak)} MB`, target: 'under 300 MB' };
    return [...timed, ...others, { ...memory, met: peak < 300 }];
  }, long.env);
  for (const question of WHOLE_HISTORY) found.push(await wholeHistory(question, long));
  return found;
}
