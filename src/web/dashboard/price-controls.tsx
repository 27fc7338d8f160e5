import type { ReactNode } from 'react';
import type { Member } from './cast.ts';
import type { Field } from './field.ts';
import type { ChangeView } from './view.ts';

interface Props {
  field: Field;
  cast: readonly Member[];
  change: ChangeView;
}

/** The price set, the tier, and a button that opens the user's own prices and powers: three cells of the caller's grid. */
export function PriceControls(_: Props): ReactNode {
  return null;
}
