// The dialog for the user's own price and power of each GPU or machine on a chart.
import { type ReactNode, type SubmitEvent, useState } from 'react';
import type { Series } from '../../core/dashboard/curves.ts';
import { formatMeasure } from '../../core/dashboard/measures.ts';
import { labelOf } from '../../core/dashboard/names.ts';
import { type Rate, rateOf, TIER_WORDS } from '../../core/dashboard/rates.ts';
import { groupBy } from '../../core/lists.ts';
import { plainNumber, readAmount } from '../fields/amount.ts';
import { CheckedInput } from '../fields/settled-field.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import type { Member } from './cast.ts';
import type { Field } from './field.ts';
import { PRICE, WATTS, withFigures } from './terms.ts';
import type { ChangeView } from './view.ts';

/** By the names that a link gives them. `scale` is from what the link holds to what is typed. */
const COLUMNS = [
  { name: 'price', title: 'Price, $ an hour', limits: PRICE, entered: 'usd', usual: 'usd_per_hour', scale: 1 },
  { name: 'power', title: 'All-in power, W', limits: WATTS, entered: 'kw', usual: 'kw', scale: 1000 },
] as const;

type Column = (typeof COLUMNS)[number];

interface Row {
  key: string;
  label: string;
  per: Series['per'];
  /** What each of its points has where the user enters nothing. */
  rates: Rate[];
}

function rowsOf({ curves, terms, names }: Field, cast: readonly Member[]): Row[] {
  const usual = { ...terms, usd: new Map(), kw: new Map() };
  const points = groupBy(curves.points, ({ series }) => series);
  const all = cast.map(({ series }) => series);
  return [...groupBy(all, ({ price_key }) => price_key)].map(([key, some]) => {
    const { machine, hardware, variant, per } = some[0] as Series;
    const own = key === hardware ? [] : [machine, variant];
    const label = [own[0], labelOf(names, 'gpu', hardware), own[1]].filter(Boolean).join(' · ');
    const rates = some.flatMap((series) =>
      (points.get(series.key) ?? [{ figures: {} }]).map(({ figures }) => rateOf(series, figures, usual, names)),
    );
    return { key, label, per, rates };
  });
}

/** A range where points differ, as with metered power. */
function otherwise({ rates }: Row, { usual, scale }: Column): string {
  const values = rates.flatMap((rate) => rate[usual] ?? []).sort((a, b) => a - b);
  const ends = [values[0], values.at(-1)].flatMap((end) => (end ? [formatMeasure(end * scale)] : []));
  return [...new Set(ends)].join(' to ') || 'None';
}

function sourceOf({ rates }: Row): string {
  const basis = rates.find((rate) => rate.basis)?.basis;
  return basis === 'owned' ? 'a busy hour, by what it cost' : basis ? 'listed' : 'no price listed';
}

interface Props {
  field: Field;
  cast: readonly Member[];
  change: ChangeView;
  onClose(): void;
}

const GRID = 'grid grid-cols-2 gap-x-3 gap-y-1.5 sm:grid-cols-[1fr_11rem_11rem]';

export function OwnPrices({ field, cast, change, onClose }: Props): ReactNode {
  const { terms } = field;
  const rows = rowsOf(field, cast);
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map());
  const [isChecked, setChecked] = useState(false);
  const idOf = ({ key }: Row, { name }: Column): string => `${name}:${key}`;
  function textOf(row: Row, column: Column): string {
    const value = terms[column.entered].get(row.key);
    return typed.get(idOf(row, column)) ?? (value === undefined ? '' : plainNumber(value * column.scale));
  }

  function apply(event: SubmitEvent): void {
    event.preventDefault();
    setChecked(true);
    if (rows.some((row) => COLUMNS.some((column) => readAmount(textOf(row, column), column.limits).problem))) return;
    const [price, power] = COLUMNS.map((column) => {
      const changes = rows.map((row): [string, number | undefined] => {
        const { value } = readAmount(textOf(row, column), column.limits);
        return [row.key, value && Number((value / column.scale).toPrecision(12))];
      });
      return withFigures(terms[column.entered], changes);
    });
    change({ price, power });
    onClose();
  }
  const clear = (): void => setTyped(new Map(rows.flatMap((row) => COLUMNS.map((column) => [idOf(row, column), '']))));

  return (
    <Dialog
      wide
      title="Your prices and power"
      description={`An empty field keeps the figure shown in it. Listed prices are from the set ${terms.prices}, and are ${TIER_WORDS[terms.tier].meaning}.`}
      onClose={onClose}
    >
      <form onSubmit={apply} className="space-y-4">
        <div className="space-y-2.5">
          <div aria-hidden="true" className={`${GRID} font-medium text-xs`}>
            <span className="max-sm:hidden">Hardware</span>
            {COLUMNS.map(({ title }) => (
              <span key={title}>{title}</span>
            ))}
          </div>
          {rows.map((row) => (
            <div key={row.key} className={GRID}>
              <p className="wrap-anywhere font-medium max-sm:col-span-2">
                {row.label}
                <span className="block font-normal text-muted text-xs">
                  {row.per === 'gpu' ? 'For each GPU' : 'For the whole machine'}; {sourceOf(row)}
                </span>
              </p>
              {COLUMNS.map((column) => (
                <div key={column.name}>
                  <CheckedInput
                    inputMode="decimal"
                    aria-label={`${row.label}: ${column.title}`}
                    placeholder={otherwise(row, column)}
                    value={textOf(row, column)}
                    problem={isChecked ? readAmount(textOf(row, column), column.limits).problem : undefined}
                    onChange={({ target }): void => setTyped(new Map(typed).set(idOf(row, column), target.value))}
                  />
                </div>
              ))}
            </div>
          ))}
        </div>
        <p className="text-muted text-xs leading-relaxed">
          A price is for every hour, busy or not, with electricity. Power includes a share of the host, network and
          cooling; it changes tok/s per MW and energy, and no price. Both are kept in the link, and not stored.
        </p>
        <div className="flex gap-2">
          <Button type="submit" look="primary">
            Apply
          </Button>
          <Button onClick={clear}>Clear all</Button>
        </div>
      </form>
    </Dialog>
  );
}
