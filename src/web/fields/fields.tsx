import { ChevronDown } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

export const CONTROL =
  'block min-h-9 w-full min-w-0 rounded-md border border-edge bg-panel px-2.5 py-1.5 outline-offset-0';

export const FIELD_GRID = 'grid grid-cols-2 gap-x-3 gap-y-4 sm:grid-cols-3 lg:grid-cols-6';

interface FieldProps {
  label: string;
  hint?: string;
  /** Next to the label. It may come and go without moving anything. */
  beside?: ReactNode;
  children(link: { id: string; 'aria-describedby'?: string }): ReactNode;
}

/** Labels a control, which is handed the attributes that tie the two together. */
export function Field({ label, hint, beside, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="min-w-0">
      <div className="mb-1.5 flex gap-2.5">
        <label htmlFor={id} className="font-medium text-xs">
          {label}
        </label>
        {beside && <div className="flex h-4 items-center">{beside}</div>}
      </div>
      {children({ id, 'aria-describedby': hint && `${id}hint` })}
      {hint && (
        <p id={`${id}hint`} className="mt-1.5 text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

type InputProps = ComponentProps<'input'> & Omit<FieldProps, 'children'>;

export function TextField({ label, hint, beside, ...props }: InputProps): ReactNode {
  return (
    <Field label={label} hint={hint} beside={beside}>
      {(link): ReactNode => <input className={CONTROL} autoComplete="off" spellCheck={false} {...link} {...props} />}
    </Field>
  );
}

export function SelectField({
  label,
  hint,
  beside,
  ...props
}: ComponentProps<'select'> & Omit<FieldProps, 'children'>): ReactNode {
  return (
    <Field label={label} hint={hint} beside={beside}>
      {(link): ReactNode => (
        <div className="relative">
          <select className={`${CONTROL} appearance-none truncate pr-8`} {...link} {...props} />
          <ChevronDown className="pointer-events-none absolute top-2.5 right-2.5 size-4 text-muted" />
        </div>
      )}
    </Field>
  );
}

export function NumberField(props: InputProps): ReactNode {
  return <TextField type="number" min={1} {...props} />;
}

/** Leading zeros are refused, so that 1,024 is not taken for 1 and 24. */
export function NumbersField(props: InputProps): ReactNode {
  return (
    <TextField
      required
      pattern="\s*[1-9]\d*([,\s]+[1-9]\d*)*[,\s]*"
      title="Whole numbers, parted by commas: 128, 1024"
      {...props}
    />
  );
}

/** Undefined for an empty field, which leaves the value to the hub's default. */
export function readText(form: FormData, name: string): string | undefined {
  const value = form.get(name);
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}

export function readNumber(form: FormData, name: string): number | undefined {
  const text = readText(form, name);
  return text === undefined ? undefined : Number(text);
}

export function readNumbers(form: FormData, name: string): number[] | undefined {
  return readText(form, name)
    ?.match(/[\d.]+/g)
    ?.map(Number);
}
