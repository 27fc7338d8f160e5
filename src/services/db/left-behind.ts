// Naming PostgreSQL moves nothing, and results that seem to have vanished are a fright.
import { join } from 'node:path';
import { shellWord } from '../../core/shell-words.ts';
import { postgresOf } from '../../store/kind.ts';
import { SQLITE_FILE } from '../../store/location.ts';
import type { Store } from '../../store/schema.ts';
import { holdsAnything } from '../../store/upkeep/tables.ts';
import { hasResult, hasResults, lastResultIn } from '../../store/upkeep/unseen.ts';

export interface LeftBehind {
  message: string;
  /** The store in use has no results at all. */
  isEmpty: boolean;
}

/** Null unless the store is PostgreSQL's, and the data folder has results that it lacks. */
export async function leftBehind(store: Store, home: string): Promise<LeftBehind | null> {
  const location = postgresOf(store);
  const path = join(home, SQLITE_FILE);
  const last = location && !location.isReadOnly ? await lastResultIn(path) : null;
  if (last === null) return null;
  // It has no tables until a command has needed them.
  const isEmpty = !(await hasResults(store).catch(() => false));
  if (!isEmpty && (await hasResult(store, last))) return null;
  const variable = process.env.DATABASE_WRITE_URL?.trim() ? 'DATABASE_WRITE_URL' : 'DATABASE_URL';
  const copy = `\`pitwall db copy "$${variable}" --from ${shellWord(path)}\``;
  const remedy = isEmpty
    ? `${copy} brings them over${(await holdsAnything(store)) ? ', with --replace, since a hub or a setting has been stored there' : ''}.`
    : `To add them, \`pitwall export\` without it and \`pitwall import\` with it. ${copy} with --replace puts them in place of all that it holds.`;
  return { isEmpty, message: `${variable} is set, so the results in ${path} are not in use. ${remedy}` };
}
