import { ChevronDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { groupBy } from '../../../core/lists.ts';
import { holdsWords } from '../../../core/text.ts';
import { Swatch } from '../../charts/swatch.tsx';
import type { Member } from '../../dashboard/cast.ts';
import type { ChangeView, View } from '../../dashboard/view.ts';
import { CONTROL } from '../../fields/fields.tsx';
import { MOST_COMPARED } from './compare.ts';
import type { Scene } from './scene.ts';
import { spelled } from './selection.ts';
import { provenanceOf, type Trace } from './traces.ts';

/** A longer legend folds away what is switched off, and can be searched. */
const SHORT = 8;
const LINK = 'action min-h-6 px-1.5 text-xs';

interface Props {
  scene: Scene;
  names: Names;
  view: View;
  change: ChangeView;
  onSpotlight(labels: string[] | null): void;
}

function groupOf({ series }: Member, names: Names): string {
  if (series.origin === 'imported') return labelOf(names, 'gpu', series.hardware);
  return series.origin === 'own' ? 'Yours' : 'Overlay';
}

const flipped = (items: ReadonlySet<string>, item: string): Set<string> =>
  new Set(items.has(item) ? [...items].filter((one) => one !== item) : [...items, item]);

export function Legend({ scene, names, view, change, onSpotlight }: Props): ReactNode {
  const { cast, shown, present, drawing, dates } = scene;
  const [search, setSearch] = useState('');
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set());
  // What has just been switched off stays in its place, to be switched on again.
  const [touched, setTouched] = useState<ReadonlySet<string>>(new Set());
  const keys = new Set(shown.map(({ key }) => key));
  const traces = groupBy(drawing.traces, ({ series }) => series.key);
  const all = cast.map(({ series }) => series);
  const show = (next: ReadonlySet<string>): void => change({ series: spelled(next, all, view), page: undefined });

  const isSearching = search.trim() !== '';
  const listed = cast.filter(({ series: { key } }) => present.has(key) || keys.has(key));
  const found = listed.filter(({ label }) => holdsWords(label, search));
  const isLong = listed.length > SHORT;
  const isFull = dates.length > 0 && keys.size >= MOST_COMPARED;

  function row({ series: { key }, label, look }: Member, group: string): ReactNode {
    const own = traces.get(key) ?? [];
    const name = isLong && label.startsWith(`${group} · `) ? label.slice(group.length + 3) : label;
    return (
      <li
        key={key}
        className="group relative rounded-md px-2 py-0.5 hover:bg-inset"
        onMouseEnter={(): void => onSpotlight(own.map((trace) => trace.label))}
        onMouseLeave={(): void => onSpotlight(null)}
      >
        <label className="flex min-h-6 cursor-pointer items-center gap-2 pr-8 text-[13px] leading-tight">
          <input
            type="checkbox"
            aria-label={label}
            className="size-3.5 shrink-0"
            checked={keys.has(key)}
            disabled={isFull && !keys.has(key)}
            onChange={(): void => {
              setTouched(new Set(touched).add(key));
              show(flipped(keys, key));
            }}
          />
          <Swatch look={own.at(-1)?.look ?? look} />
          <span className={`wrap-anywhere ${keys.has(key) ? '' : 'text-muted'}`}>{name}</span>
        </label>
        {own.toReversed().map((trace) => (
          <Source key={trace.id} trace={trace} hasSwatch={own.length > 1} />
        ))}
        <button
          type="button"
          aria-label={`Only ${label}`}
          className={`${LINK} absolute top-0.5 right-0 opacity-0 pointer-coarse:opacity-100 focus-visible:opacity-100 group-hover:opacity-100`}
          onClick={(): void => show(new Set([key]))}
        >
          only
        </button>
      </li>
    );
  }

  function section([group, members]: [string, Member[]]): ReactNode {
    const isOpen = isSearching || opened.has(group);
    const rows = members.filter(({ series: { key } }) => isOpen || keys.has(key) || touched.has(key));
    return (
      <li key={group}>
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex min-h-7 w-full cursor-pointer items-center gap-1.5 rounded-md px-2 text-left text-xs -outline-offset-2 hover:bg-inset"
          onClick={(): void => setOpened(flipped(opened, group))}
        >
          <span className="wrap-anywhere flex-1 font-semibold">{group}</span>
          <span className="text-muted tabular-nums">
            {members.filter(({ series }) => keys.has(series.key)).length} of {members.length}
          </span>
          <ChevronDown className={`size-3.5 text-muted ${isOpen ? 'rotate-180' : ''}`} />
        </button>
        {rows.length > 0 && <ul>{rows.map((member) => row(member, group))}</ul>}
      </li>
    );
  }

  const showAll = (): void =>
    isSearching ? show(new Set(found.map(({ series }) => series.key))) : change({ series: 'all' });
  return (
    <fieldset aria-label="Series" className="flex max-h-[28rem] min-w-0 flex-col lg:absolute lg:inset-0 lg:max-h-none">
      <div className="flex items-center px-4 pt-2 pr-2.5">
        <span className="flex-1 text-muted text-xs tabular-nums">
          {keys.size} of {listed.length} series
        </span>
        <button type="button" className={LINK} onClick={(): void => change({ series: undefined })}>
          Best few
        </button>
        <button type="button" className={LINK} onClick={showAll}>
          {isSearching ? 'These' : 'All'}
        </button>
        <button type="button" className={LINK} onClick={(): void => show(new Set())}>
          None
        </button>
      </div>
      {(isLong || search) && (
        <div className="px-3 pt-1.5">
          <input
            type="search"
            aria-label="Find a series"
            placeholder="Find a GPU or engine"
            className={`${CONTROL} min-h-8! py-1! text-[13px]`}
            value={search}
            onChange={({ target }): void => setSearch(target.value)}
          />
        </div>
      )}
      <ul className="min-h-0 overflow-y-auto p-2">
        {isLong
          ? [...groupBy(found, (member) => groupOf(member, names))].map(section)
          : found.map((member) => row(member, ''))}
        {found.length === 0 && <li className="px-2 py-1 text-muted text-xs">No series matches.</li>}
      </ul>
    </fieldset>
  );
}

function Source({ trace, hasSwatch }: { trace: Trace; hasSwatch: boolean }): ReactNode {
  const { points, dots, look } = trace;
  const lost = points.length === 0 ? 'no point passes the filters' : dots.length === 0 && 'not drawn: see the notes';
  return (
    <p className="flex items-center gap-2 pl-5.5 text-[11px] text-muted tabular-nums">
      {hasSwatch ? <Swatch look={look} /> : <span className="w-9 shrink-0" />}
      {lost || [trace.part, provenanceOf(points)].filter(Boolean).join(' · ')}
    </p>
  );
}
