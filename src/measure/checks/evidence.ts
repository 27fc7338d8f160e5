import type { RequestRecord } from '../../core/result.ts';
import { summarize } from '../../core/stats.ts';
import type { SessionFacts } from '../../engines/engine.ts';

export interface Evidence {
  records: RequestRecord[];
  facts: SessionFacts;
  /** Null for a written prompt, which is then in `prompt`. */
  isl: number | null;
  prompt: string | null;
  osl: number;
  concurrency: number;
  cachedOpening?: number;
}

/** Returns a message when its flag applies. `ok` holds the successful requests, and is never empty. */
export type Check = (ok: RequestRecord[], evidence: Evidence) => string | null;

export function meanOf(
  records: RequestRecord[],
  key: 'input_tokens' | 'output_tokens' | 'cached_tokens',
): number | null {
  return summarize(records.flatMap((record) => record[key] ?? []))?.mean ?? null;
}
