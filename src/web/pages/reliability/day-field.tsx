import { type ReactNode, useState } from 'react';
import type { Days } from '../../../core/dashboard/reliability/periods.ts';
import { dayOf } from '../../dashboard/view.ts';

interface Props {
  value: string;
  within: Days;
  /** Undefined once it is cleared. */
  onChange(day: string | undefined): void;
}

/** The last day of a period. A day passes through others as it is typed, so only one within bounds is passed on. */
export function DayField({ value, within: { from, to }, onChange }: Props): ReactNode {
  const [typed, type] = useState<string>();
  function take(text: string): void {
    type(text);
    if (text === '' || (dayOf(text) && text >= from && text <= to)) onChange(text || undefined);
  }
  return (
    <label className="flex items-center gap-2 text-[13px] text-muted">
      Up to
      <input
        type="date"
        className="h-8 rounded-md border border-edge bg-panel px-2 text-ink"
        {...{ min: from, max: to, value: typed ?? value }}
        onChange={({ target }): void => take(target.value)}
        onBlur={(): void => type(undefined)}
      />
    </label>
  );
}
