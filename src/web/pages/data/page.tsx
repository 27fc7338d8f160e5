import { Link } from '@tanstack/react-router';
import { Check } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { Names } from '../../../core/dashboard/names.ts';
import type { Volume } from '../../../core/data/registry.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { sum } from '../../../core/stats.ts';
import { useNames } from '../../dashboard/data.ts';
import { oneOf, useView } from '../../dashboard/view.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { Page } from '../../ui/page.tsx';
import { Loading, Pending } from '../../ui/states.tsx';
import { ImportsTab } from './imports/tab.tsx';
import { useEntries, useInbox, useVolume } from './queries.ts';
import { InboxTab } from './registry/inbox.tsx';
import { PricesTab } from './registry/prices.tsx';
import { RegistryTab } from './registry/tab.tsx';
import { Say } from './said.ts';

// The only part that needs the charting library.
const VolumeTab = lazy(async () => ({ default: (await import('./volume/tab.tsx')).VolumeTab }));

const TABS = { imports: 'Imports', volume: 'Volume', inbox: 'Inbox', registry: 'Registry', prices: 'Prices' };

const LISTS = { inbox: InboxTab, registry: RegistryTab, prices: PricesTab };

type Tab = keyof typeof TABS;

function summaryOf({ rows }: Volume): string {
  if (rows.length === 0) return 'No results yet.';
  const own = sum(rows.flatMap(({ is_own, results }) => (is_own ? results : [])));
  const all = sum(rows.map(({ results }) => results));
  const dates = rows.flatMap(({ date }) => date ?? []).sort();
  const span = dates[0] === dates.at(-1) ? `, of ${dates[0]}` : `, from ${dates[0]} to ${dates.at(-1)}`;
  return `${plural(all, 'result')}${dates.length > 0 ? span : ''}: ${formatCount(all - own)} imported and ${formatCount(own)} measured by Pitwall.`;
}

/** Apart from the other tabs, since counting each entry's results passes over the whole store. */
function Listed({ tab, names }: { tab: keyof typeof LISTS; names: Names }): ReactNode {
  const [entries, Shown] = [useEntries(), LISTS[tab]];
  if (!entries.data) return <Pending what="The registry" query={entries} />;
  return <Shown names={names} entries={entries.data.entries} />;
}

function Content({ tab }: { tab: Tab }): ReactNode {
  const names = useNames();
  if (tab === 'imports') return <ImportsTab />;
  if (!names.data) return <Pending what="The registry" query={names} />;
  return tab === 'volume' ? <VolumeTab names={names.data} /> : <Listed tab={tab} names={names.data} />;
}

export function DataPage(): ReactNode {
  const [view] = useView();
  const isAdmin = useIsAdmin();
  const [volume, waiting] = [useVolume().data, useInbox().data?.items.length ?? 0];
  const tabs = (Object.keys(TABS) as Tab[]).filter((one) => isAdmin || one !== 'imports');
  const tab = oneOf(view.tab, tabs) ?? (tabs[0] as Tab);
  const [said, setSaid] = useState({ tab, words: '' });
  const summary = [volume && summaryOf(volume), !isAdmin && 'Only an admin can import or edit.'];
  return (
    <Page title="Data" summary={summary.filter(Boolean).join(' ') || '\u00a0'}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 border-b">
        <nav aria-label="Data" className="-mb-px flex gap-x-4 sm:gap-x-6">
          {tabs.map((one) => (
            <Link
              key={one}
              to="/data"
              search={{ tab: one }}
              aria-current={one === tab ? 'page' : undefined}
              className="flex h-9 items-center gap-1.5 border-transparent border-b-2 font-medium text-[13px] text-muted hover:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink"
            >
              {TABS[one]}
              {one === 'inbox' && waiting > 0 && (
                <span className="rounded-full bg-accent px-1.5 text-on-accent text-xs tabular-nums">{waiting}</span>
              )}
            </Link>
          ))}
        </nav>
        <p role="status" className="wrap-anywhere flex min-w-0 items-center gap-1.5 text-[13px] text-good leading-8">
          {said.tab === tab && said.words && (
            <>
              <Check className="size-4 shrink-0" /> {said.words}
            </>
          )}
        </p>
      </div>
      <Say value={(words): void => setSaid({ tab, words })}>
        <Suspense fallback={<Loading />}>
          <Content tab={tab} />
        </Suspense>
      </Say>
    </Page>
  );
}
