import type { ReactNode } from 'react';
import { type Limits, plainNumber, readAmount } from './amount.ts';
import { SettledField } from './settled-field.tsx';

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  limits: Limits;
  value: number | undefined;
  /** On Enter or on leaving the field, and never with a bad value. Undefined for an empty field. */
  onChange(value: number | undefined): void;
}

/** Text, since a number input says nothing of what is wrong with it, and reads commas by the browser's language. */
export function AmountField({ limits, value, onChange, ...words }: Props): ReactNode {
  function settle(typed: string): string | undefined {
    const { value: entered, problem } = readAmount(typed, limits);
    if (!problem && entered !== value) onChange(entered);
    return problem;
  }
  return (
    <SettledField
      {...words}
      inputMode="decimal"
      value={value === undefined ? '' : plainNumber(value)}
      onSettle={settle}
    />
  );
}
