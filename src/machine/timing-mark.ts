// Lets the Pitwalls that share a data folder see that one of them is timing something.
import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { homePath } from './home.ts';
import { isAlive, ownMark } from './processes.ts';

const PREFIX = 'timing-';

/** Returns the way to take the mark away. One that cannot be written is no reason to lose a run. */
export function markTiming(): () => Promise<void> {
  const file = join(homePath(), PREFIX + randomUUID());
  const written = ownMark().then((mark) => writeFile(file, JSON.stringify(mark), { mode: 0o600 }));
  const settled = written.catch(() => {});
  return (): Promise<void> => settled.then(() => rm(file, { force: true })).catch(() => {});
}

/** Removes the marks of processes that were killed. Those of other machines, on a shared disk, do not count. */
export async function isTimingHere(): Promise<boolean> {
  const names = await readdir(homePath()).catch(() => []);
  for (const name of names.filter((one) => one.startsWith(PREFIX))) {
    const file = join(homePath(), name);
    const alive = await readFile(file, 'utf8')
      .then((text) => isAlive(JSON.parse(text)))
      .catch(() => null);
    if (alive) return true;
    if (alive === false) await rm(file, { force: true }).catch(() => {});
  }
  return false;
}
