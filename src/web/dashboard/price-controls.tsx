import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { TIER_WORDS } from '../../core/dashboard/rates.ts';
import { TIERS } from '../../core/registry/tiers.ts';
import { CONTROL, SelectField } from '../fields/fields.tsx';
import type { Member } from './cast.ts';
import type { Field } from './field.ts';
import { OwnPrices } from './own-prices.tsx';
import type { ChangeView } from './view.ts';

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
      <SelectField
        label="Price set"
        value={terms.prices}
        onChange={({ target }): void => change({ prices: target.value })}
      >
        {names.price_sets.map((set) => (
          <option key={set}>{set}</option>
        ))}
      </SelectField>
      <SelectField label="Tier" value={terms.tier} onChange={({ target }): void => change({ tier: target.value })}>
        {TIERS.map((tier) => (
          <option key={tier} value={tier}>
            {TIER_WORDS[tier].label}
          </option>
        ))}
      </SelectField>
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
