import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { ChartLine } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { Series } from '../../../core/dashboard/curves.ts';
import type { Trend } from '../../../core/dashboard/trend/trend.ts';

import { useCast } from '../../dashboard/cast.ts';
import { dashboardQuery, useCatalog, useDays } from '../../dashboard/data.ts';
import { type Field, useField } from '../../dashboard/field.ts';
import { Headline } from '../../dashboard/headline.tsx';
import { Missed } from '../../dashboard/missed.tsx';
import { NoResults } from '../../dashboard/no-results.tsx';
import { pinnedOf } from '../../dashboard/slice-picker.tsx';
import { type ChangeView, useView, type View } from '../../dashboard/view.ts';
import { Segments } from '../../fields/toggles.tsx';
import { Button, buttonStyle } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Loading, Pending } from '../../ui/states.tsx';
import { type Asked, askedOf, fullest, type Kind } from './asked.ts';
import { Board } from './board.tsx';
import { Controls, OF_A_SLICE } from './controls.tsx';
import { Drops, StepDialog } from './drops.tsx';
import { sceneOf } from './lines.ts';
import { headlineOf, leftOutOf } from './words.ts';

const KINDS = [
  { key: 'sweep', label: 'Sweeps' },
  { key: 'race', label: 'Races' },
] as const;

const NO_SERIES: Series[] = [];

interface Props {
  field: Field;
  asked: Asked;
  view: View;
  change: ChangeView;
}

function NoSteps({ trend, change }: { trend: Trend; change: ChangeView }): ReactNode {
  const isUnversioned = trend.unversioned > 0;
  const byDate = <Button onClick={(): void => change({ by: undefined })}>Show by date</Button>;
  return (
    <Empty
      icon={ChartLine}
      title={`None of these results has a ${isUnversioned ? 'version' : 'date'}`}
      actions={isUnversioned && byDate}
    >
      {leftOutOf(trend).join(' ')} {!isUnversioned && 'Import their files again with --date, or choose another model.'}
    </Empty>
  );
}

function Trends({ field, asked, view, change }: Props): ReactNode {
  const { kind, by, measure, target, threshold } = asked;
  const { model, seq: workload, prec: precision } = pinnedOf(field);
  const numbers = { target: target?.toString(), threshold: `${threshold}` };
  const parameters = { kind, model, workload, precision, mine: view.mine, by, measure: measure.key, ...numbers };
  const query = useQuery({ ...dashboardQuery<Trend>('trend', parameters), placeholderData: keepPreviousData });
  const { data: trend, isPlaceholderData: isStale } = query;
  const { names, terms, choice } = field;
  const cast = useCast(trend?.series ?? NO_SERIES, names);
  const scene = useMemo(
    () => trend && sceneOf(trend, cast, { names, terms }, view.series),
    [trend, cast, names, terms, view.series],
  );
  const isEmpty = scene?.all.length === 0;
  return (
    <>
      <Missed what={choice.missed} />
      {scene && !isEmpty && <Headline isStale={isStale}>{headlineOf(scene)}</Headline>}
      {!scene && <Pending what="The trend" query={query} />}
      {scene && isEmpty && <NoSteps trend={scene.trend} change={change} />}
      {scene && !isEmpty && <Board {...{ scene, field, view, change, isStale }} />}
      <Controls {...{ field, view, asked, cast, change }} target={target ?? trend?.target ?? undefined} />
      {scene && <Drops scene={scene} change={change} />}

      {scene && view.step && <StepDialog scene={scene} change={change} id={view.step} />}
    </>
  );
}

/** With no model named: the user's latest sweep if it has been run before, and otherwise the fullest history. */
function useOpening(view: View, kind: Kind): View | null {
  const catalog = useCatalog().data;
  const swept = kind === 'sweep' && !view.model ? catalog?.latest_sweep?.series[0] : undefined;
  const days = useDays(swept ? { model: swept.model, workload: swept.workload } : null);
  if (swept && days.isPending) return null;
  const slice = view.model || !catalog || (days.data?.days.length ?? 0) > 1 ? undefined : fullest(catalog, kind);
  return slice ? { seq: slice.workload, ...view, model: slice.model } : view;
}

function Slice({ asked, view, change }: Omit<Props, 'field'>): ReactNode {
  const state = useField(view, { kind: asked.kind });
  if (state.status === 'waiting') return <Pending what="The results" query={state.query} />;
  if (state.status === 'ready') return <Trends field={state} {...{ asked, view, change }} />;
  if (asked.kind === 'sweep') return <NoResults what="sweeps" />;
  const race = (
    <Link to="/race" className={buttonStyle('primary')}>
      Run a race
    </Link>
  );
  return (
    <Empty icon={ChartLine} title="No races yet" actions={race}>
      Race a model before and after you upgrade its engine, and this shows whether it slowed down.
    </Empty>
  );
}

export function TrendsPage(): ReactNode {
  const [linked, change] = useView();
  const asked = askedOf(linked, useCatalog().data);
  const view = useOpening(linked, asked.kind);
  const ofKind = { ...OF_A_SLICE, model: undefined, seq: undefined, prec: undefined, mine: undefined, y: undefined };
  const kinds = (
    <Segments label="Kind" options={KINDS} value={asked.kind} onChange={(kind): void => change({ ...ofKind, kind })} />
  );
  return (
    <Page title="Trends" actions={kinds}>
      {view ? <Slice key={asked.kind} {...{ asked, view, change }} /> : <Loading />}
    </Page>
  );
}
