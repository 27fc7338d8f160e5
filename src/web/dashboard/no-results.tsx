import type { ReactNode } from 'react';

/** For a page with nothing to chart: offers InferenceX's results, and a sweep. `isBanner` is for above the user's own. */
export function NoResults(_: { what: string; isBanner?: boolean }): ReactNode {
  return null;
}
