import type { RawResult } from './result.ts';

const FIELDS = ['lane', 'isl', 'concurrency', 'rate'] as const;

/** A run's results as the store gives them back. A search measures its points in another order. */
export const asStored = (a: RawResult, b: RawResult): number =>
  FIELDS.reduce((found, field) => found || (a[field] ?? 0) - (b[field] ?? 0), 0);
