// Small controls that sit in a row with a chart.
import { type ReactNode, useId } from 'react';

export interface Option<Key> {
  key: Key;
  label: ReactNode;
}

const CHIP =
  'relative inline-flex cursor-pointer items-center gap-1.5 whitespace-nowrap rounded-md px-2.5 font-medium text-[13px] ' +
  'text-muted outline-link hover:text-ink has-focus-visible:outline-2';
const HIDDEN_INPUT = 'absolute inset-0 size-full cursor-pointer opacity-0';

interface SegmentsProps<Key> {
  label: string;
  options: readonly Option<Key>[];
  value: Key;
  onChange(key: NoInfer<Key>): void;
}

/** One of a few. */
export function Segments<Key extends string>({ label, options, value, onChange }: SegmentsProps<Key>): ReactNode {
  const name = useId();
  return (
    <fieldset aria-label={label} className="inline-flex flex-wrap rounded-lg bg-inset p-0.5">
      {options.map((option) => (
        <label
          key={option.key}
          className={`${CHIP} h-7 has-checked:bg-panel has-checked:text-ink has-checked:ring-1 has-checked:ring-edge`}
        >
          <input
            type="radio"
            name={name}
            className={HIDDEN_INPUT}
            checked={option.key === value}
            onChange={(): void => onChange(option.key)}
          />
          {option.label}
        </label>
      ))}
    </fieldset>
  );
}

interface ChipsProps<Key> {
  label: string;
  options: readonly Option<Key>[];
  values: readonly Key[];
  onChange(keys: Key[]): void;
}

/** Any of several, under a label. */
export function Chips<Key extends string>({ label, options, values, onChange }: ChipsProps<Key>): ReactNode {
  const flipped = (key: Key): Key[] => (values.includes(key) ? values.filter((one) => one !== key) : [...values, key]);
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium text-xs">{label}</legend>
      <div className="flex flex-wrap gap-1.5">
        {options.map(({ key, label: text }) => (
          <label
            key={key}
            className={`${CHIP} h-9 border border-edge bg-panel has-checked:border-accent has-checked:bg-inset has-checked:text-ink has-checked:ring-1 has-checked:ring-accent`}
          >
            <input
              type="checkbox"
              className={HIDDEN_INPUT}
              checked={values.includes(key)}
              onChange={(): void => onChange(flipped(key))}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Check({
  label,
  isOn,
  onChange,
}: {
  label: ReactNode;
  isOn: boolean;
  onChange(isOn: boolean): void;
}): ReactNode {
  return (
    <label className="flex min-h-6 cursor-pointer items-center gap-2 text-[13px]">
      <input
        type="checkbox"
        className="size-4 shrink-0"
        checked={isOn}
        onChange={({ target }): void => onChange(target.checked)}
      />
      {label}
    </label>
  );
}
