import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { CONTROL, Field } from './fields.tsx';

/** An input, over what is wrong with it. */
export function CheckedInput({ problem, ...props }: ComponentProps<'input'> & { problem?: string }): ReactNode {
  const id = useId();
  return (
    <>
      <input
        className={`${CONTROL} tabular-nums aria-invalid:border-bad`}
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

interface Props extends Pick<ComponentProps<'input'>, 'placeholder' | 'inputMode'> {
  label: string;
  hint?: string;
  value: string;
  /** Takes what was typed, or says why not. */
  onSettle(typed: string): string | undefined;
}

/** A field that counts on Enter or when it is left, so that half a number is never answered. */
export function SettledField({ label, hint, value, onSettle, ...props }: Props): ReactNode {
  const [draft, setDraft] = useState<{ typed: string; over: string; problem?: string }>();
  // The value has moved on, as by a slider or the Back button.
  if (draft && draft.over !== value) setDraft(undefined);
  const { typed = value, problem } = draft ?? {};
  function settle(): void {
    const why = typed === value ? undefined : onSettle(typed.trim());
    setDraft(why === undefined ? undefined : { typed, over: value, problem: why });
  }
  return (
    <Field label={label} hint={hint}>
      {(link): ReactNode => (
        <CheckedInput
          {...link}
          {...props}
          problem={problem}
          value={typed}
          enterKeyHint="done"
          onChange={({ target }): void => setDraft({ typed: target.value, over: value })}
          onBlur={settle}
          onKeyDown={({ key }): void => void (key === 'Enter' && settle())}
        />
      )}
    </Field>
  );
}
