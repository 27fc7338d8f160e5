import type { ReactNode } from 'react';
import type { Field } from './field.ts';
import type { ChangeView, View } from './view.ts';

/** A panel for under a chart: adds the user's series to it, or published ones to theirs, and says how they differ. */
export function Beside(_: { field: Field; view: View; change: ChangeView }): ReactNode {
  return null;
}
