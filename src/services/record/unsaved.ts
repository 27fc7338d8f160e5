// Finished points that a database server would not take, kept in the data folder as an export.
import { createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Result } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { safeJson } from '../../core/text.ts';
import { RUN_FORMAT } from '../../core/written-run.ts';
import { ensureFolder, homePath } from '../../machine/home.ts';
import { member } from '../runs/export-run.ts';
import type { Belongings } from './belongings.ts';

export interface Unsaved {
  result: Result;
  belongings: Belongings;
}

async function* documentOf(run: Run, points: readonly Unsaved[]): AsyncGenerator<string> {
  async function* requests(): AsyncGenerator<object> {
    for (const { result, belongings } of points) {
      const records = (await gathered(belongings.records.values())).sort((a, b) => a.position - b.position);
      for (const { json } of records) yield { result_id: result.id, ...JSON.parse(json) };
    }
  }
  async function* pictures(): AsyncGenerator<object> {
    for (const { result, belongings } of points) {
      for await (const picture of belongings.pictures.values()) yield { result_id: result.id, ...picture };
    }
  }
  yield safeJson({ format: RUN_FORMAT, run }).slice(0, -1);
  yield* member(
    'results',
    points.map(({ result }) => result),
  );
  yield* member('requests', requests());
  yield* member('pictures', pictures());
  yield '}\n';
}

/** Records come as their requests end, and an export has them in the order of sending. */
async function gathered<T>(pieces: AsyncIterable<T[]>): Promise<T[]> {
  const all: T[][] = [];
  for await (const piece of pieces) all.push(piece);
  return all.flat();
}

/** Gives what to tell the user, or null where this disk will not take them either. */
export async function keepUnsaved(run: Run, points: readonly Unsaved[]): Promise<string | null> {
  // A plan may be resumed, and fail again.
  const file = join(homePath(), 'unsaved', `${run.id}-${Date.now()}.json`);
  try {
    ensureFolder(join(homePath(), 'unsaved'));
    await pipeline(documentOf(run, points), createWriteStream(file, { mode: 0o600, flush: true }));
    return `What it could not store is in ${file}: add it afterwards with \`pitwall import\`.`;
  } catch {
    await rm(file, { force: true }).catch(() => {});
    return null;
  }
}
