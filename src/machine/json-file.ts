// The small JSON files in which Pitwall notes what it has done or measured.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { z } from 'zod';
import { ensureFolder, writeError } from './home.ts';
import { replaceFile } from './whole-file.ts';

/** Null for one that is absent or damaged, whose work is then done again. */
export function readJsonFile<T>(path: string, schema: z.ZodType<T>): T | null {
  try {
    return schema.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    return null;
  }
}

/** The file is never seen half written. */
export function writeJsonFile(path: string, value: unknown): void {
  ensureFolder(dirname(path));
  try {
    replaceFile(path, `${JSON.stringify(value, null, 2)}\n`);
  } catch (error) {
    throw writeError(error, path);
  }
}
