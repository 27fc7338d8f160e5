// Final images as files: `FOLDER/RUN/LANE-MACHINE-CHECKPOINT-POSITION.png`.
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { EXTENSIONS } from '../../core/image/picture-bytes.ts';
import type { Result } from '../../core/result.ts';
import { ensureFolder } from '../../machine/home.ts';
import { writeWhole } from '../../machine/whole-file.ts';
import { type PictureHead, streamPictures } from '../../store/pictures.ts';
import { streamResults } from '../../store/results.ts';
import { everyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import type { Selection } from './export-run.ts';

export interface PictureFile {
  file: string;
  result_id: string;
  position: number;
  sha256: string;
}

/** Machines and checkpoints may be called anything. */
const word = (name: string | null): string => (name ?? '').replace(/[^\p{L}\p{N}]+/gu, '_').slice(0, 32);

/** The lane's number keeps apart two names that come out alike. */
function nameOf({ lane, machine, model_raw }: Result, { position, media_type }: PictureHead): string {
  const checkpoint = model_raw?.replace(/^.*[\\/]|\.\w+$/gs, '') ?? null;
  const parts = [String(lane), word(machine), word(checkpoint), String(position).padStart(3, '0')];
  return `${parts.filter(Boolean).join('-')}.${EXTENSIONS[media_type]}`;
}

async function save(file: string, bytes: Buffer, signal: AbortSignal): Promise<void> {
  try {
    ensureFolder(dirname(file));
    await writeWhole(file, Readable.from([bytes]), signal);
  } catch (error) {
    // Its own remedy is for the data folder.
    const cause = error instanceof PitwallError ? error.cause : error;
    const why = signal.aborted
      ? 'the export was stopped. Run it again'
      : `${messageOf(cause)}. Name a folder that you can write to, on a disk with room`;
    throw new PitwallError('disk', `Cannot write ${file}: ${why}.`, { cause });
  }
}

/** Each file is whole or absent, and the same export again writes the same files. */
export async function exportPictures(
  store: Store,
  { runs, model, hardware }: Selection,
  folder: string,
  signal: AbortSignal,
): Promise<PictureFile[]> {
  const written: PictureFile[] = [];
  for await (const run of runs ?? everyRun(store)) {
    if (run.kind !== 'image') continue;
    for await (const result of streamResults(store, { model, hardware, runId: run.id })) {
      for await (const { bytes, ...head } of streamPictures(store, [result])) {
        const file = join(folder, run.id, nameOf(result, head));
        await save(file, bytes, signal);
        written.push({ file, result_id: result.id, position: head.position, sha256: head.sha256 });
      }
    }
  }
  return written.sort((a, b) => a.file.localeCompare(b.file, 'en', { numeric: true }));
}
