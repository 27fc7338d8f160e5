import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { type Limits, plainNumber, readAmount } from './amount.ts';
import { CONTROL, Field } from './fields.tsx';

/** Text, since a number input says nothing of what is wrong with it, and reads commas by the browser's language. */
export function AmountInput({ problem, ...props }: ComponentProps<'input'> & { problem?: string }): ReactNode {
  const id = useId();
  return (
    <>
      <input
        className={`${CONTROL} tabular-nums aria-invalid:border-bad`}
        inputMode="decimal"
        autoComplete="off"
        spellCheck={false}
        {...props}
        {...(problem && { 'aria-invalid': true, 'aria-describedby': id })}
      />
      {problem && (
        <p id={id} role="alert" className="mt-1.5 text-bad text-xs">
          {problem}
        </p>
      )}
    </>
  );
}

interface Props {
  label: string;
  hint?: string;
  placeholder?: string;
  limits: Limits;
  value: number | undefined;
  /** On Enter or on leaving the field, and never with a bad value. Undefined for an empty field. */
  onChange(value: number | undefined): void;
}

export function AmountField({ label, hint, placeholder, limits, value, onChange }: Props): ReactNode {
  const [draft, setDraft] = useState<{ text: string; over?: number; problem?: string } | null>(null);
  // The value has moved on, as by a slider or the Back button.
  if (draft && draft.over !== value) setDraft(null);

  function commit(): void {
    if (!draft) return;
    const { value: entered, problem } = readAmount(draft.text, limits);
    setDraft(problem ? { ...draft, problem } : null);
    if (!problem && entered !== value) onChange(entered);
  }
  return (
    <Field label={label} hint={hint}>
      {(link): ReactNode => (
        <AmountInput
          {...link}
          placeholder={placeholder}
          problem={draft?.problem}
          value={draft?.text ?? (value === undefined ? '' : plainNumber(value))}
          onChange={({ target }): void => setDraft({ text: target.value, over: value })}
          onBlur={commit}
          onKeyDown={({ key }): void => void (key === 'Enter' && commit())}
        />
      )}
    </Field>
  );
}
