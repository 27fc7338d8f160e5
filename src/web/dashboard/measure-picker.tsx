import type { ReactNode } from 'react';
import type { Measure } from '../../core/dashboard/measures.ts';
import { groupBy } from '../../core/lists.ts';
import { SelectField } from '../fields/fields.tsx';

interface Props {
  label: string;
  offered: Measure[];
  value: Measure;
  onChange(key: string): void;
}

export function MeasurePicker({ label, offered, value, onChange }: Props): ReactNode {
  return (
    <SelectField label={label} value={value.key} onChange={({ target }): void => onChange(target.value)}>
      {[...groupBy(new Set([...offered, value]), ({ group }) => group)].map(([group, measures]) => (
        <optgroup key={group} label={group}>
          {measures.map(({ key, title }) => (
            <option key={key} value={key}>
              {title}
            </option>
          ))}
        </optgroup>
      ))}
    </SelectField>
  );
}
