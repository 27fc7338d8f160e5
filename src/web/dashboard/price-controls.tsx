import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Names } from '../../core/dashboard/names.ts';
import { type Terms, TIER_WORDS } from '../../core/dashboard/rates.ts';
import { TIERS } from '../../core/registry/tiers.ts';
import { CONTROL } from '../fields/fields.tsx';
import { Select } from '../fields/select.tsx';
import type { Member } from './cast.ts';
import type { Field } from './field.ts';
import { OwnPrices } from './own-prices.tsx';
import type { ChangeView } from './view.ts';

type ListedProps = Pick<Terms, 'prices' | 'tier'> & { names: Names; change: ChangeView };

/** The price set and the tier: two cells of the caller's grid. */
export function ListedPrices({ prices, tier, names, change }: ListedProps): ReactNode {
  return (
    <>
      <Select
        label="Price set"
        value={prices}
        options={names.price_sets.map((set) => [set])}
        onChange={(key): void => change({ prices: key })}
      />
      <Select
        label="Tier"
        value={tier}
        options={TIERS.map((one) => [one, TIER_WORDS[one].label])}
        onChange={(key): void => change({ tier: key })}
      />
    </>
  );
}

interface Props {
  field: Field;
  cast: readonly Member[];
  change: ChangeView;
}

/** The price set, the tier, and a button that opens the user's own prices and powers: three cells of the caller's grid. */
export function PriceControls({ field, cast, change }: Props): ReactNode {
  const { names, terms } = field;
  const [isOpen, setOpen] = useState(false);
  const keys = new Set(cast.map(({ series }) => series.price_key));
  const entered = [...terms.usd.keys(), ...terms.kw.keys()].filter((key) => keys.has(key)).length;
  return (
    <>
      <ListedPrices prices={terms.prices} tier={terms.tier} names={names} change={change} />
      {/* The padding stands for the label that its neighbours have. */}
      <div className="min-w-0 pt-5.5">
        <button
          type="button"
          aria-haspopup="dialog"
          disabled={cast.length === 0}
          className={`${CONTROL} cursor-pointer hover:bg-inset disabled:cursor-not-allowed disabled:opacity-50`}
          onClick={(): void => setOpen(true)}
        >
          <span className="flex items-center gap-2">
            <Pencil className="size-3.5 shrink-0 text-muted" />
            <span className="truncate">Your prices{entered > 0 && ` (${entered})`}</span>
          </span>
        </button>
        {isOpen && <OwnPrices field={field} cast={cast} change={change} onClose={(): void => setOpen(false)} />}
      </div>
    </>
  );
}
