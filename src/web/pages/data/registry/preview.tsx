import type { ReactNode } from 'react';
import { labelOf } from '../../../../core/dashboard/names.ts';
import type { Entry, Kind } from '../../../../core/registry/entries.ts';
import type { Catalogue } from './editor.tsx';
import { Mark, namesWith } from './mark.tsx';

const MOST_BESIDE = 4;

/** How charts will draw it, beside those that it will most often be seen with. */
export function Preview(props: Catalogue & { kind: Kind; name: string; entry: Entry }): ReactNode {
  const { kind, entry, entries } = props;
  if (kind !== 'gpu' && kind !== 'precision') return null;
  const name = props.name || 'new';
  const kin = entries.filter((one) => one.kind === kind);
  const shipped = new Set(kin.flatMap((one) => (one.shipped ? one.key : [])));
  const names = namesWith(props.names, shipped, kind, name, entry);
  const others = kin.filter(({ key }) => key !== name).sort((a, b) => b.results - a.results);
  return (
    <figure className="flex flex-wrap items-center gap-x-4 gap-y-1 rounded-md bg-inset px-3 py-2 text-[13px]">
      <figcaption className="text-muted text-xs">In charts</figcaption>
      <span className="wrap-anywhere flex items-center gap-1.5 font-medium">
        <Mark kind={kind} name={name} names={names} /> {entry.label ?? (props.name || 'This one')}
      </span>
      <span className="ml-auto text-muted text-xs">Beside</span>
      {others.slice(0, MOST_BESIDE).map(({ key }) => (
        <span key={key} className="flex items-center gap-1.5 text-muted text-xs">
          <Mark kind={kind} name={key} names={names} /> {labelOf(names, kind, key)}
        </span>
      ))}
    </figure>
  );
}
