import type { ReactNode } from 'react';
import { SelectField } from './fields.tsx';

interface Props {
  label: string;
  value: string;
  /** Each is a key, and then its words if they differ. */
  options: readonly (readonly string[])[];
  onChange(key: string): void;
}

/** A `SelectField` of plain options. */
export function Select({ label, value, options, onChange }: Props): ReactNode {
  return (
    <SelectField label={label} value={value} onChange={({ target }): void => onChange(target.value)}>
      {options.map(([key, text = key]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </SelectField>
  );
}
