import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { hardwareColor } from '../../../core/dashboard/palette.ts';
import { termsInWords } from '../../../core/dashboard/rates.ts';
import { dashboardQuery, useNames } from '../../dashboard/data.ts';
import { termsOf } from '../../dashboard/terms.ts';
import { listed, useView } from '../../dashboard/view.ts';
import { Chips, Segments } from '../../fields/toggles.tsx';
import { useKnownMembers } from '../../fleet/colors.ts';
import { useTheme } from '../../shell/theme.ts';
import { Fold } from '../../ui/fold.tsx';
import { Page } from '../../ui/page.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Pending } from '../../ui/states.tsx';
import { fewOf, SpecBars } from './bars.tsx';
import { CLASSES, choiceOf, classOf, SETS } from './choice.ts';
import { Diagrams } from './diagram/diagrams.tsx';
import { SpecRadar } from './radar.tsx';
import { Sources } from './sources.tsx';
import { type Gpu, priceOf } from './specs.ts';
import { SpecTable } from './table.tsx';

const SUMMARY = "The registry's figures for each GPU, and how they are linked.";

function Gpus({ names, own }: { names: Names; own: string[] }): ReactNode {
  const [[view, change], theme, fleet] = [useView(), useTheme(), useKnownMembers()];
  const terms = termsOf(view, names);
  const owned = new Set([
    ...own,
    ...fleet.flatMap(({ machine }) => machine?.gpus?.map(({ hardware }) => hardware) ?? []),
  ]);
  const all = Object.entries(names.entries.gpu)
    .map(
      ([key, entry]): Gpu => ({
        ...{ key, entry, isOwn: owned.has(key), usd: priceOf(key, entry, terms) },
        ...{ label: labelOf(names, 'gpu', key), color: hardwareColor(key, names, theme) },
      }),
    )
    .sort((a, b) => Number(b.isOwn) - Number(a.isOwn) || (a.entry.sort ?? 1e9) - (b.entry.sort ?? 1e9));
  const { set, gpus } = choiceOf(all, view);
  const entered = gpus.filter(({ key }) => terms.usd.has(key));
  const words = termsInWords(terms) + (entered.length > 0 ? ` The price is your own for ${fewOf(entered)}.` : '');
  const priced = { terms: words, pinned: { prices: terms.prices, tier: terms.tier } };
  return (
    <Page
      title="GPUs"
      summary={SUMMARY}
      actions={
        <Segments
          label="GPUs to show"
          options={SETS}
          value={set ?? ''}
          onChange={(key): void => change({ set: key, gpus: undefined })}
        />
      }
    >
      <SpecTable gpus={gpus} {...priced} />
      <div className={PANEL}>
        <Fold summary={`Choose GPUs one by one (${gpus.length} of ${all.length})`}>
          <div className="grid gap-4 p-4">
            {Object.entries(CLASSES).map(([one, label]) => (
              <Chips
                key={one}
                label={label}
                options={all
                  .filter((gpu) => classOf(gpu) === one)
                  .map(({ key, label: text }) => ({ key, label: <span className="max-w-64 truncate">{text}</span> }))}
                values={gpus.map(({ key }) => key)}
                onChange={(keys): void => void (keys.length > 0 && change({ gpus: listed(keys), set: undefined }))}
              />
            ))}
          </div>
        </Fold>
      </div>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
        <SpecBars {...{ gpus, names }} {...priced} />
        <SpecRadar gpus={gpus} />
      </div>
      <Diagrams all={all} shown={gpus} />
      <Sources gpus={gpus} />
    </Page>
  );
}

export function GpusPage(): ReactNode {
  const [names, own] = [useNames(), useQuery(dashboardQuery<Record<'measured' | 'added', string[]>>('own-gpus'))];
  if (names.data && own.data) return <Gpus names={names.data} own={[...own.data.measured, ...own.data.added]} />;
  return (
    <Page title="GPUs" summary={SUMMARY}>
      <Pending what="The registry" query={names.data ? own : names} />
    </Page>
  );
}
