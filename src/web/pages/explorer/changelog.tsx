import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Changelog as Reply } from '../../../core/dashboard/changelogs.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { groupBy } from '../../../core/lists.ts';
import { dashboardQuery } from '../../dashboard/data.ts';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Scroller } from '../../ui/scroller.tsx';
import { Problem } from '../../ui/states.tsx';
import { isAbout } from './config-keys.ts';
import type { Props } from './scene.ts';
import type { RunSpan } from './span.ts';
import type { Trace } from './traces.ts';

interface Entry {
  key: string;
  date: string | null;
  about: string;
  text: string;
  link?: string | null;
}

const dateOf = ({ points }: Trace): string | null => points.at(-1)?.date ?? null;
const imagesOf = (points: readonly Point[]): string =>
  [...new Set(points.flatMap(({ version }) => version ?? []))].sort().join(', ');

/** Where one curve of a series names another image or version than the curve before it. */
function imageChanges(traces: readonly Trace[], about: string): Entry[] {
  return traces.flatMap((trace, at) => {
    const [before, after] = [imagesOf(traces[at - 1]?.points ?? []), imagesOf(trace.points)];
    if (!before || !after || before === after) return [];
    return [{ key: trace.id, date: dateOf(trace), about, text: `Image or version: ${before} → ${after}` }];
  });
}

/** What changed between the compared dates, or on the chosen day or in the chosen run. */
export function Changelog({ field, scene, span }: Props & { span: RunSpan }): ReactNode {
  const isComparing = scene.dates.length > 0;
  const days = scene.drawing.traces.flatMap((trace) => dateOf(trace) ?? []).sort();
  const compared = days.length > 0 ? { from: days[0], to: days.at(-1) } : null;
  const ask = isComparing ? compared : span.run ? { run: span.run } : { from: span.date, to: span.date };
  const query = useQuery(dashboardQuery<Reply>('changelogs', ask));

  const bySeries = groupBy(scene.drawing.traces, ({ series }) => series.key);
  const members = scene.cast.filter(({ series }) => bySeries.has(series.key));
  const logged = (query.data?.changes ?? []).flatMap(({ id, date, config_keys, description, pr_link }): Entry[] => {
    const about = members.filter(({ series }) => {
      const own = (bySeries.get(series.key) ?? []).flatMap((trace) => dateOf(trace) ?? []);
      const isBetween = !isComparing || (own.some((day) => day <= `${date}`) && own.some((day) => day >= `${date}`));
      return isBetween && config_keys.some((key) => isAbout(key, series, field.names));
    });
    const labels = about.map(({ label }) => label).join('; ');
    return labels ? [{ key: id, date, about: labels, text: description, link: pr_link }] : [];
  });
  const entries = [...logged, ...members.flatMap((one) => imageChanges(bySeries.get(one.series.key) ?? [], one.label))];
  entries.sort((a, b) => (b.date ?? '').localeCompare(a.date ?? ''));
  if (!isComparing && entries.length === 0 && !query.error) return null;
  return (
    <Panel title="What changed" aside={isComparing && compared && `${compared.from} to ${compared.to}`}>
      {entries.length > 0 && (
        <Scroller label="Changelog" className="max-h-96">
          <ul className="divide-y text-[13px]">
            {entries.map(({ key, date, about, text, link }) => (
              <li key={key} className="grid gap-x-4 px-4 py-2.5 sm:grid-cols-[6rem_minmax(0,1fr)]">
                <span className="text-muted tabular-nums">{date ?? 'Undated'}</span>
                <div className="wrap-anywhere">
                  <p className="font-medium">{about}</p>
                  <p className="whitespace-pre-line">{text}</p>
                  {link && <OutsideLink url={link}>{link}</OutsideLink>}
                </div>
              </li>
            ))}
          </ul>
        </Scroller>
      )}
      {(logged.length === 0 || query.error) && (
        <div className={`px-4 py-3 text-[13px] text-muted ${entries.length > 0 ? 'border-t' : ''}`}>
          <Problem error={query.error} />
          {query.isLoading && 'Loading…'}
          {!query.isLoading &&
            !query.error &&
            'No stored changelog is about these series on these dates. One is imported with its GitHub run, or from InferenceX’s site.'}
        </div>
      )}
    </Panel>
  );
}
