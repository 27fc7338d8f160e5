import { Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Edited } from '../../../../core/data/registry.ts';
import { ABSENT } from '../../../../core/format.ts';
import { oneOf, useView } from '../../../dashboard/view.ts';
import { useIsAdmin } from '../../../data/queries.ts';
import { Segments } from '../../../fields/toggles.tsx';
import { Button } from '../../../ui/button.tsx';
import { PANEL } from '../../../ui/panel.tsx';
import { Scroller } from '../../../ui/scroller.tsx';
import type { Catalogue } from './editor.tsx';
import { TABLE } from './list.tsx';
import { Mark } from './mark.tsx';
import { PriceEditor, savePrices } from './price-editor.tsx';
import { FIGURES, hasAny, isChanged, rowsOf } from './price-sheet.ts';
import { Removal } from './removal.tsx';

const figureText = (value: number): string =>
  value.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 6 });

function Cell({ value, shipped }: { value?: number; shipped?: number }): ReactNode {
  if (value === undefined) return <span className="text-muted">{ABSENT}</span>;
  return (
    <>
      {figureText(value)}
      {shipped !== undefined && shipped !== value && (
        <span className="block text-muted text-xs">ships as {figureText(shipped)}</span>
      )}
    </>
  );
}

export function PricesTab({ names, entries }: Catalogue): ReactNode {
  const [[view, change], isAdmin] = [useView(), useIsAdmin()];
  const [dialog, setDialog] = useState<'edit' | 'add' | null>(null);
  const set = oneOf(view.prices, names.price_sets) ?? names.default_prices;
  const rows = rowsOf(entries, set);
  const isShipped = rows.some(({ shipped }) => hasAny(shipped));
  const close = (): void => setDialog(null);
  const unpriced = rows.filter(({ price, hasResults }) => hasResults && !hasAny(price));
  const notes = [
    isShipped ? "The figures that ship are InferenceX's estimates of that date." : 'This set was added on this hub.',
    'Hyperscaler and neocloud are costs of ownership, and rental is a price.',
    set === names.default_prices && 'Charts use this set unless you choose another.',
    unpriced.length > 0 && `With results and no price here: ${unpriced.map(({ label }) => label).join(', ')}.`,
  ];
  const removal = rows.some(isChanged) && (
    <Removal
      what={`the price set ${set}`}
      isShipped={isShipped}
      description="Every figure that you gave in it goes. No result is lost."
      remove={(): Promise<Edited> => savePrices(set, {})}
      onDone={close}
    />
  );
  return (
    <section aria-label="Price sets" className={PANEL}>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-3">
        <div className="wrap-anywhere mr-auto min-w-0">
          <Segments
            label="Price set"
            options={names.price_sets.map((key) => ({ key, label: key }))}
            value={set}
            onChange={(prices): void => change({ prices })}
          />
        </div>
        {isAdmin && (
          <>
            <Button onClick={(): void => setDialog('edit')}>
              <Pencil /> Edit
            </Button>
            <Button look="primary" onClick={(): void => setDialog('add')}>
              <Plus /> Add a price set
            </Button>
          </>
        )}
      </div>
      <Scroller label={`Prices in ${set}`}>
        <table className={`${TABLE} max-sm:text-xs max-sm:[&_:is(td,th+th):not(:last-child)]:px-1!`}>
          <thead className="border-b text-xs">
            <tr className="align-top *:font-medium">
              <th scope="col">For each GPU</th>
              {FIGURES.map(({ title, unit }) => (
                <th key={title} scope="col" className="text-right">
                  {title} <span className="block font-normal text-muted">{unit}</span>
                </th>
              ))}
            </tr>
          </thead>
          <tbody className="divide-y">
            {rows
              .filter(({ price }) => hasAny(price))
              .map(({ key, label, price, shipped }) => (
                <tr key={key}>
                  <th scope="row" className="font-medium">
                    <span className="flex items-center gap-2">
                      <Mark kind="gpu" name={key} names={names} /> {label}
                    </span>
                  </th>
                  {FIGURES.map(({ name }) => (
                    <td key={name} className="text-right tabular-nums">
                      <Cell value={price[name]} shipped={shipped[name]} />
                    </td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </Scroller>
      <p className="border-t px-4 py-3 text-muted text-xs">{notes.filter(Boolean).join(' ')}</p>
      {dialog && (
        <PriceEditor
          set={dialog === 'edit' ? set : null}
          rows={rows}
          aside={dialog === 'edit' && removal}
          onSaved={(prices): void => {
            change({ prices });
            close();
          }}
          onClose={close}
        />
      )}
    </section>
  );
}
