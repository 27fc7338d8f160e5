// Keeps a folder to one process at a time, however the last one ended.
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeError } from '../../machine/home.ts';
import { isAlive, ownMark, type ProcessMark } from '../../machine/processes.ts';
import { replaceFile } from '../../machine/whole-file.ts';

/** A holder in another container cannot be seen, so it is known by its file's changing. */
const TOUCH_MS = 4000;

const touchedAt = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;

function markIn(path: string): ProcessMark | null {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return null;
  }
}

async function isTouched(path: string): Promise<boolean> {
  const before = touchedAt(path) ?? 0;
  if (Date.now() - before > 15 * TOUCH_MS) return false;
  await sleep(1.5 * TOUCH_MS);
  return (touchedAt(path) ?? before) !== before;
}

async function otherHolder(folder: string, own: string): Promise<ProcessMark | null> {
  const paths = readdirSync(folder).flatMap((name) => (/^lock-\w+$/.test(name) ? join(folder, name) : []));
  for (const path of paths.filter((one) => one !== own)) {
    const mark = markIn(path);
    if (mark && ((await isAlive(mark)) ?? (await isTouched(path)))) return mark;
    rmSync(path, { force: true });
  }
  return null;
}

/**
 * Returns the way to release it, or the process that holds it. Each claimant writes a file of its own and then looks
 * for others, so two can both step back, and try again, but never both go on.
 */
export async function lockFolder(folder: string): Promise<(() => void) | ProcessMark> {
  const path = join(folder, `lock-${randomBytes(6).toString('hex')}`);
  const mark = JSON.stringify(await ownMark());
  const touch = (): void => {
    try {
      utimesSync(path, new Date(), new Date());
    } catch {
      // A folder that was deleted needs no lock.
    }
  };
  for (let tries = 3; ; tries--) {
    try {
      replaceFile(path, mark);
    } catch (error) {
      throw writeError(error, folder);
    }
    const toucher = setInterval(touch, TOUCH_MS).unref();
    const release = (): void => {
      clearInterval(toucher);
      rmSync(path, { force: true });
    };
    const holder = await otherHolder(folder, path);
    if (!holder) return release;
    release();
    if (tries === 0) return holder;
    await sleep(Math.random() * 200);
  }
}
