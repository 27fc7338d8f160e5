import { type ComponentProps, type ReactNode, useState } from 'react';
import { TextField } from './fields.tsx';

type Props = Omit<ComponentProps<typeof TextField>, 'value'> & {
  value: string;
  /** Takes what was typed, or says why not. */
  onSettle(typed: string): string | undefined;
};

/** A field that counts on Enter or when it is left, so that half a number is never answered. */
export function SettledField({ value, onSettle, ...props }: Props): ReactNode {
  const [draft, setDraft] = useState<{ typed: string; over: string; refusal?: string }>();
  // A value that was set some other way wins over what was being typed.
  const { typed = value, refusal } = draft?.over === value ? draft : {};

  function settle(): void {
    const why = typed === value ? undefined : onSettle(typed.trim());
    setDraft(why === undefined ? undefined : { typed, over: value, refusal: why });
  }

  return (
    <div className="min-w-0">
      <TextField
        {...props}
        value={typed}
        aria-invalid={refusal !== undefined}
        enterKeyHint="done"
        onChange={({ target }): void => setDraft({ typed: target.value, over: value })}
        onBlur={settle}
        onKeyDown={({ key }): void => (key === 'Enter' ? settle() : undefined)}
      />
      {refusal && (
        <p role="alert" className="mt-1.5 text-bad text-xs">
          {refusal}
        </p>
      )}
    </div>
  );
}
