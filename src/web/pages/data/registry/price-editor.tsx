import { type ReactNode, useId, useState } from 'react';
import type { Edited } from '../../../../core/data/registry.ts';
import { problemsOf, request } from '../../../data/http.ts';
import { CONTROL, SelectField } from '../../../fields/fields.tsx';
import { Button } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { FormFoot } from '../../../ui/form-foot.tsx';
import { useWrite } from '../queries.ts';
import { useSay } from '../said.ts';
import { EntryControl } from './control.tsx';
import { figureOf } from './draft.ts';
import type { EntryField } from './fields.ts';
import { FIGURES, hasAny, type PriceRow } from './price-sheet.ts';
import { useFocusOnFault } from './refusal.ts';

const NAME: EntryField = { path: 'key', label: 'Name', control: 'text', hint: 'Such as 2027-01 or our-quote.' };
const ROW = 'grid grid-cols-4 items-start gap-x-2 gap-y-1 sm:grid-cols-[3fr_repeat(4,2fr)]';

export const savePrices = (set: string, prices: object, is_new = false): Promise<Edited> =>
  request('PUT', '/api/registry/prices', { set, prices, is_new });

function pricesIn(form: FormData, rows: PriceRow[]): object {
  const priceOf = (key: string): object =>
    Object.fromEntries(
      FIGURES.flatMap(({ name }) => {
        const text = String(form.get(`${key} ${name}`) ?? '').trim();
        return text === '' ? [] : [[name, figureOf(text.replace(/^\$/, ''))]];
      }),
    );
  return Object.fromEntries(rows.map(({ key }) => [key, priceOf(key)]));
}

interface Props {
  /** Null for a new one, which starts empty, so that no estimate passes for the user's own figure. */
  set: string | null;
  rows: PriceRow[];
  aside?: ReactNode;
  onSaved(set: string): void;
  onClose(): void;
}

export function PriceEditor({ set, rows, aside, onSaved, onClose }: Props): ReactNode {
  const [id, say] = [useId(), useSay()];
  const [name, setName] = useState(set ?? '');
  const [keys, setKeys] = useState(() =>
    rows.flatMap(({ key, price, hasResults }) => (hasResults || hasAny(price) ? key : [])),
  );
  const [adding, setAdding] = useState('');
  const shown = keys.flatMap((key) => rows.find((row) => row.key === key) ?? []);
  const save = useWrite(
    (form: FormData) => savePrices(name.trim(), pricesIn(form, shown), set === null),
    () => {
      say(`Saved the price set ${name.trim()}.`);
      onSaved(name.trim());
    },
  );
  const form = useFocusOnFault(save.error);
  const problems = new Map(problemsOf(save.error).map(({ path, message }) => [path.join(' '), message]));
  const isPlaced = problemsOf(save.error).some(({ path }) => path.length === 2 || path[0] === 'key');

  function cell(row: PriceRow, { name: figure, title, unit }: (typeof FIGURES)[number]): ReactNode {
    const field = `${row.key} ${figure}`;
    const [problem, problemId] = [problems.get(field), `${id}${row.key}-${figure}`];
    return (
      <div key={figure} className="min-w-0">
        <input
          name={field}
          aria-label={`${row.label}: ${title}, ${unit}`}
          inputMode="decimal"
          autoComplete="off"
          defaultValue={set === null ? '' : row.price[figure]}
          placeholder={set === null ? '' : row.shipped[figure]?.toString()}
          className={`${CONTROL} text-right tabular-nums aria-invalid:border-bad`}
          {...(problem && { 'aria-invalid': true, 'aria-describedby': problemId })}
        />
        <p id={problemId} className="mt-1 text-bad text-xs empty:hidden">
          {problem}
        </p>
      </div>
    );
  }
  return (
    <Dialog
      wide
      title={set === null ? 'Add a price set' : `Edit the price set ${set}`}
      description="Each figure is for one GPU. An empty one keeps what ships, or else leaves that GPU out of the charts that need it."
      onClose={onClose}
    >
      <form
        ref={form}
        className="space-y-4"
        onSubmit={(event): void => {
          event.preventDefault();
          save.mutate(new FormData(event.currentTarget));
        }}
      >
        {set === null && <EntryControl field={NAME} text={name} problem={problems.get('key')} onChange={setName} />}
        <div className="space-y-2">
          <div aria-hidden className={`${ROW} text-right font-medium text-xs`}>
            <span className="text-left max-sm:hidden">GPU</span>
            {FIGURES.map(({ title, unit }) => (
              <span key={title}>
                {title} <span className="block font-normal text-muted">{unit}</span>
              </span>
            ))}
          </div>
          {shown.map((row) => (
            <div key={row.key} className={ROW}>
              <span className="wrap-anywhere font-medium text-[13px] max-sm:col-span-full sm:pt-2">{row.label}</span>
              {FIGURES.map((figure) => cell(row, figure))}
            </div>
          ))}
        </div>
        <div className="grid max-w-sm grid-cols-[1fr_auto] items-end gap-2 [&>button]:h-9">
          <SelectField label="Another GPU" value={adding} onChange={({ target }): void => setAdding(target.value)}>
            <option value="">Choose a GPU</option>
            {rows
              .filter(({ key }) => !keys.includes(key))
              .sort((a, b) => a.label.localeCompare(b.label))
              .map(({ key, label }) => (
                <option key={key} value={key}>
                  {label}
                </option>
              ))}
          </SelectField>
          <Button
            onClick={(): void => {
              if (adding) setKeys([...keys, adding]);
              setAdding('');
            }}
          >
            Add its row
          </Button>
        </div>
        <FormFoot action="Save" {...{ save, isPlaced, aside, onClose }} />
      </form>
    </Dialog>
  );
}
