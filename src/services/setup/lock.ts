// One set-up at a time for a data folder, since two pips in one environment ruin it.
import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { ensureFolder } from '../../machine/home.ts';
import { readJsonFile } from '../../machine/json-file.ts';
import { createPrivate } from '../../machine/private-file.ts';
import { isAlive, ownMark } from '../../machine/processes.ts';
import { enginesFolder } from './installed.ts';

const markSchema = z.object({ pid: z.int().positive(), space: z.string(), started: z.string().nullable() });

/**
 * Returns the way to let go. A dead holder's file is not deleted, which two could do in turn: whoever creates the file
 * that is named after it succeeds it.
 */
export async function lockSetup(home: string): Promise<() => void> {
  const folder = ensureFolder(enginesFolder(home));
  const mine = JSON.stringify(await ownMark());
  const chain: string[] = [];
  for (let file = join(folder, 'setup.lock'); ; ) {
    chain.push(file);
    const held = createPrivate(file, mine);
    if (held === mine) break;
    const holder = readJsonFile(file, markSchema);
    const alive = holder ? await isAlive(holder) : false;
    if (alive !== false) {
      const remedy = alive ? 'Wait for it to end.' : `It is on another host: if it has ended, delete ${file}.`;
      throw new PitwallError('busy', `Another set-up (process ${holder?.pid}) is at work in ${home}. ${remedy}`);
    }
    file = join(folder, `setup.${createHash('sha256').update(file).update(held).digest('hex').slice(0, 12)}.lock`);
  }
  return () => {
    for (const file of chain) rmSync(file, { force: true });
  };
}
