// One field of an entry, with what is wrong with it.
import { type ReactNode, useId } from 'react';
import { SHAPE_PATHS } from '../../../../core/dashboard/palette.ts';
import { CONTROL, Field, SelectField } from '../../../fields/fields.tsx';
import { Check } from '../../../fields/toggles.tsx';
import { Prose } from '../../../ui/command.tsx';
import { textOf } from './draft.ts';
import type { EntryField } from './fields.ts';

interface Props {
  field: EntryField;
  text: string;
  /** What ships, which stands where the field is left empty. */
  shipped?: unknown;
  problem?: string;
  suggestions?: readonly string[];
  onChange(text: string): void;
}

function hintOf({ control, hint }: EntryField, text: string, shipped: unknown): string | undefined {
  if (Array.isArray(shipped)) return `One a line, besides those that ship: ${shipped.join(', ')}`;
  if (control === 'list' || control === 'variants') return `One a line. ${hint ?? ''}`;
  return shipped !== undefined && textOf(shipped) !== text.trim() ? `Ships as ${textOf(shipped)}.` : hint;
}

export function EntryControl({ field, text, shipped, problem, suggestions, onChange }: Props): ReactNode {
  const id = useId();
  const { label, control } = field;
  const hint = problem ? undefined : hintOf(field, text, shipped);
  const shared = {
    value: text,
    onChange: ({ target }: { target: { value: string } }): void => onChange(target.value),
    ...(problem && { 'aria-invalid': true, 'aria-describedby': `${id}problem` }),
  };
  const typed = {
    ...shared,
    className: `${CONTROL} aria-invalid:border-bad`,
    placeholder: Array.isArray(shipped) ? undefined : textOf(shipped),
    spellCheck: false,
  };
  if (control === 'flag') {
    // Off is said only against an on that ships.
    const say = (isOn: boolean): void => onChange(isOn || shipped !== undefined ? String(isOn) : '');
    return (
      <div className="col-span-full">
        <Check label={label} isOn={text === 'true'} onChange={say} />
      </div>
    );
  }
  const isLines = control === 'list' || control === 'variants';
  const span = isLines ? 'col-span-2 sm:col-span-3' : 'sm:col-span-2';
  return (
    <div className={`wrap-anywhere min-w-0 ${field.isWide ? 'col-span-full' : span}`}>
      {control === 'shape' ? (
        <SelectField label={label} hint={hint} {...shared}>
          {shipped === undefined && <option value="">Automatic</option>}
          {Object.keys(SHAPE_PATHS).map((shape) => (
            <option key={shape}>{shape}</option>
          ))}
        </SelectField>
      ) : (
        <Field label={label} hint={hint}>
          {(link): ReactNode =>
            isLines ? (
              <textarea rows={2} {...link} {...typed} />
            ) : (
              <input autoComplete="off" list={suggestions && `${id}list`} {...link} {...typed} />
            )
          }
        </Field>
      )}
      {suggestions && (
        <datalist id={`${id}list`}>
          {suggestions.map((one) => (
            <option key={one} value={one} />
          ))}
        </datalist>
      )}
      {problem && (
        <p id={`${id}problem`} className="mt-1.5 text-bad text-xs">
          <Prose text={problem} />
        </p>
      )}
    </div>
  );
}
