import type { ReactNode } from 'react';
import { useCurves, useDays } from '../../dashboard/data.ts';
import type { Field } from '../../dashboard/field.ts';
import { pinnedOf } from '../../dashboard/slice-picker.tsx';
import type { ChangeView } from '../../dashboard/view.ts';
import { MenuItem } from '../../ui/menu.tsx';
import { FRESH } from './controls.tsx';
import { presetsOf } from './presets.ts';

interface Props {
  field: Field;
  change: ChangeView;
}

/** Drawn only while the menu is open, so the page's first load asks for none of this. */
export function PresetItems({ field, change }: Props): ReactNode {
  const { kind, model, workload } = field.choice.slice;
  const days = useDays({ kind, model, workload });
  const dated = days.data?.days.filter(({ date }) => date !== null) ?? [];
  const date = dated[Math.floor(dated.length / 2)]?.date;
  const now = useCurves({ kind, model, workload });
  const earlier = useCurves(date ? { kind, model, workload, date } : null);
  const presets = now.data ? presetsOf(now.data, earlier.data, field.names) : [];
  const idle = now.error?.message ?? (now.data ? 'This model and workload has nothing to compare yet.' : 'Loading…');
  if (presets.length === 0) return <MenuItem disabled>{idle}</MenuItem>;
  return presets.map(({ title, about, view }) => (
    <MenuItem key={title} onSelect={(): void => change({ ...FRESH, ...pinnedOf(field), ...view })}>
      <span className="wrap-anywhere block w-72">
        <span className="block font-medium">{title}</span>
        <span className="block text-muted text-xs">{about}</span>
      </span>
    </MenuItem>
  ));
}
