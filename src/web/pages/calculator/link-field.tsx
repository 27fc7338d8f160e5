import type { ReactNode } from 'react';
import { useView } from '../../dashboard/view.ts';
import { AmountField } from '../../fields/amount-field.tsx';
import { type AmountName, amountOf, LIMITS } from './asked.ts';

interface Props {
  name: AmountName;
  label: string;
  hint?: string;
  placeholder?: string;
  /** What it shows, where that may not be what the link says. */
  value?: number;
}

/** A figure that lives in the link. */
export function LinkField({ name, value, ...words }: Props): ReactNode {
  const [view, change] = useView();
  return (
    <AmountField
      {...words}
      limits={LIMITS[name]}
      value={value ?? amountOf(view, name)}
      onChange={(entered): void => change({ [name]: entered?.toString() })}
    />
  );
}
