import { linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { systemCode } from '../core/errors.ts';
import { writeError } from './home.ts';

/** Null when there is no such file. */
export function readPrivate(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return null;
    throw writeError(error, path);
  }
}

/** Writes a file for its owner alone, unless it exists, and gives what it then holds. */
export function createPrivate(path: string, text: string): string {
  // Linked into place, so that it appears whole and two processes that start together agree on it.
  const draft = `${path}.${process.pid}`;
  try {
    writeFileSync(draft, text, { mode: 0o600 });
    linkSync(draft, path);
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw writeError(error, path);
  } finally {
    rmSync(draft, { force: true });
  }
  return readPrivate(path) ?? text;
}
