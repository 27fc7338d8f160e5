// Finished results, each a file that stays on this machine's disk until the hub has stored it.
import { createReadStream } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { PitwallError, systemCode } from '../../core/errors.ts';
import { DELIVER, PIECE_LENGTH, type Receipt } from '../../core/fleet/job.ts';
import { type Parcel, parcelText } from '../../core/fleet/parcel.ts';
import { ensureFolder, writeError } from '../../machine/home.ts';
import { writeWhole } from '../../machine/whole-file.ts';
import type { Caller } from '../link/caller.ts';

const NAME = /^(\w+)-\d+-\w+\.json$/;

/** A folder for each id that a hub knows this machine by, so that no hub is sent another's results. */
export const outboxOf = (folder: string, machineId: string): string => join(folder, 'outbox', machineId);

export async function keep(outbox: string, parcel: Parcel): Promise<void> {
  const { run, period, result } = parcel;
  const path = join(ensureFolder(outbox), `${run.id}-${period.to}-${result.id}.json`);
  await writeWhole(path, parcelText(parcel), new AbortController().signal).catch((error: unknown) => {
    throw error instanceof PitwallError ? error : writeError(error, outbox);
  });
}

/** What an agent that was killed while writing has left. Call it while no job is running. */
export async function clearHalfWritten(outbox: string): Promise<void> {
  const names = await readdir(outbox).catch(() => []);
  await Promise.allSettled(names.filter((name) => name.endsWith('.partial')).map((name) => rm(join(outbox, name))));
}

async function send(hub: Caller, path: string, run_id: string): Promise<Receipt> {
  let index = 0;
  let held = '';
  // Short of the limit, since a character that is split between two reads goes with the second.
  for await (const text of createReadStream(path, { encoding: 'utf8', highWaterMark: PIECE_LENGTH - 4 })) {
    const receipt = held ? await hub.call(DELIVER, { run_id, index: index++, text: held, is_last: false }) : 'more';
    if (receipt !== 'more') return receipt;
    held = text;
  }
  return hub.call(DELIVER, { run_id, index, text: held, is_last: true });
}

/** Sends each run's results in the order of measuring. Rejects at the first that may do better later. */
export async function deliverAll(hub: Caller, outbox: string): Promise<void> {
  for (const name of (await readdir(outbox).catch(() => [])).sort()) {
    const [path, runId] = [join(outbox, name), NAME.exec(name)?.[1]];
    if (runId === undefined) continue;
    try {
      await send(hub, path, runId);
      await rm(path, { force: true });
    } catch (error) {
      // The courier of a link that has since dropped had it acknowledged.
      if (systemCode(error) === 'ENOENT') continue;
      if (!(error instanceof PitwallError && error.code === 'bad_file')) throw error;
      // It would be refused again, and hold up those after it. Its owner can still import it.
      await rename(path, path.replace(/\.json$/, '.refused.json'));
    }
  }
}
