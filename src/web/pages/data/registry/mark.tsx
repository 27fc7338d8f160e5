import type { ReactNode } from 'react';
import type { Names } from '../../../../core/dashboard/names.ts';
import { hardwareColor, SHAPE_PATHS, shapeOf } from '../../../../core/dashboard/palette.ts';
import type { Entry, Kind } from '../../../../core/registry/entries.ts';
import { useTheme } from '../../../shell/theme.ts';

/** The names as they will be with this entry. A colour depends on the order, in which the user's come last, by key. */
export function namesWith(names: Names, shipped: ReadonlySet<string>, kind: Kind, key: string, entry: Entry): Names {
  const all = Object.entries({ ...names.entries[kind], [key]: entry });
  const own = all.filter(([one]) => !shipped.has(one)).sort(([a], [b]) => (a < b ? -1 : 1));
  const ordered = Object.fromEntries([...all.filter(([one]) => shipped.has(one)), ...own]);
  return { ...names, entries: { ...names.entries, [kind]: ordered } };
}

/** A GPU's colour or a precision's shape, as charts draw it. Nothing for the other kinds. */
export function Mark({ kind, name, names }: { kind: Kind; name: string; names: Names }): ReactNode {
  const theme = useTheme();
  if (kind !== 'gpu' && kind !== 'precision') return null;
  return (
    <svg aria-hidden="true" data-mark viewBox="0 0 12 12" className="size-3 shrink-0">
      <path
        d={SHAPE_PATHS[kind === 'gpu' ? 'circle' : shapeOf(name, names)]}
        fill={kind === 'gpu' ? hardwareColor(name, names, theme) : 'currentColor'}
      />
    </svg>
  );
}
