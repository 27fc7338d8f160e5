import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatBytes, formatCount, plural } from '../../../core/format.ts';
import { listSome, visible } from '../../../core/text.ts';
import { SelectField } from '../../fields/fields.tsx';
import { engineLabel } from '../../fleet/engines.ts';
import { type Checkpoint, comfysOf, type Entrant } from './lanes.ts';

interface PickerProps {
  value: string;
  checkpoints: Checkpoint[];
  /** How many machines are included and online. Null on a hub's only machine. */
  present: number | null;
  onChange(name: string): void;
}

export function CheckpointPicker({ value, checkpoints, present, onChange }: PickerProps): ReactNode {
  const holders = checkpoints.find(({ name }) => name === value)?.holders;
  const labelOf = ({ name, bytes, holders: { length } }: Checkpoint): string =>
    [
      name,
      bytes !== null && formatBytes(bytes),
      present !== null && `on ${formatCount(length)} of ${plural(present, 'machine')}`,
    ]
      .filter(Boolean)
      .join(' · ');
  const more = (
    <Link to="/models" className="action font-medium text-xs leading-6">
      Get more
    </Link>
  );
  return (
    <div className="min-w-0 sm:col-span-2">
      <SelectField
        label="Checkpoint"
        beside={more}
        hint={present !== null && holders ? `It is on ${visible(listSome(holders, 6))}.` : undefined}
        value={value}
        onChange={({ target }): void => onChange(target.value)}
      >
        {!holders && <option value={value}>{value ? `${visible(value)} · not found` : 'None was found'}</option>}
        {checkpoints.map((one) => (
          <option key={one.name} value={one.name}>
            {visible(labelOf(one))}
          </option>
        ))}
      </SelectField>
    </div>
  );
}

export function ComfyPicker({
  member,
  engine,
  beside,
  onChange,
}: Entrant & { beside?: ReactNode; onChange(address: string): void }): ReactNode {
  return (
    <SelectField
      label="ComfyUI"
      beside={beside}
      value={engine.address}
      onChange={({ target }): void => onChange(target.value)}
    >
      {comfysOf(member).map((option) => (
        <option key={option.address} value={option.address}>
          {engineLabel(option)}
        </option>
      ))}
    </SelectField>
  );
}
