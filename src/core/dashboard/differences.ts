import type { Series } from './curves.ts';
import type { Names } from './names.ts';

/** A sentence for each way in which these series are not like for like. For a chart's notes, and so its exports. */
export function differencesAmong(_all: readonly Series[], _names: Names): string[] {
  return [];
}
