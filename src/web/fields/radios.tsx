import { type ReactNode, useId } from 'react';

interface Props<Option> {
  label: string;
  options: readonly Option[];
  value: Option;
  /** Those that the rest of the form rules out. */
  disabled?: readonly Option[];
  onChange(option: NoInfer<Option>): void;
}

/** A choice that decides which other fields there are. It takes a row of the form. */
export function Radios<Option extends string>({ label, options, value, disabled, onChange }: Props<Option>): ReactNode {
  const name = useId();
  return (
    <fieldset aria-label={label} className="col-span-full flex flex-wrap gap-x-5 gap-y-2 text-[13px]">
      {options.map((option) => (
        <label key={option} className="flex items-center gap-2 has-disabled:opacity-50">
          <input
            type="radio"
            name={name}
            className="size-4"
            checked={option === value}
            disabled={disabled?.includes(option)}
            onChange={(): void => onChange(option)}
          />
          {option}
        </label>
      ))}
    </fieldset>
  );
}

/** Fields that apply only sometimes. A disabled field is not sent, yet keeps what was typed in it. */
export function When({ is, children }: { is: boolean; children: ReactNode }): ReactNode {
  return (
    <fieldset disabled={!is} className={is ? 'contents' : 'hidden'}>
      {children}
    </fieldset>
  );
}
