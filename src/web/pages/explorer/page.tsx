import { ListChecks } from 'lucide-react';
import { type ReactNode, Suspense, useMemo } from 'react';
import { joined } from '../../../core/dashboard/editions.ts';
import { useDays } from '../../dashboard/data.ts';
import { type Field, useChoice, useField } from '../../dashboard/field.ts';
import { Missed } from '../../dashboard/missed.tsx';
import { OverlayControl, useOverlay } from '../../dashboard/overlay/overlay.tsx';
import { useView } from '../../dashboard/view.ts';
import { LateMenu } from '../../ui/late-menu.tsx';
import { later } from '../../ui/later.ts';
import { Page } from '../../ui/page.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Pending, Problem } from '../../ui/states.tsx';
import { Board } from './board.tsx';
import { Question } from './controls.tsx';
import { daysAsk } from './filters.tsx';
import { type Props, useScene } from './scene.ts';
import { type RunSpan, runSpanOf } from './span.ts';

const PointDialog = later(async () => (await import('../../dashboard/point/dialog.tsx')).PointDialog);
const Changelog = later(async () => (await import('./changelog.tsx')).Changelog);
const Architecture = later(async () => (await import('../../dashboard/point/architecture.tsx')).ArchitectureSection);
const NoResults = later(async () => (await import('../../dashboard/no-results.tsx')).NoResults);
const PresetItems = later(async () => (await import('./preset-items.tsx')).PresetItems);
const Beside = later(async () => (await import('../../dashboard/beside/panel.tsx')).Beside);

export function ExplorerPage(): ReactNode {
  const [view, change] = useView();
  const overlay = useOverlay(view);
  const { choice } = useChoice(view, 'sweep', overlay);
  const days = useDays(choice && (view.date || view.run) ? daysAsk(choice) : null);
  const { span, missed } = runSpanOf(view.dates ? {} : view, days.data?.days);
  const state = useField(view, span, overlay);
  const actions = (
    <>
      {state.status === 'ready' && (
        <LateMenu
          label={
            <>
              <ListChecks /> Presets
            </>
          }
        >
          <PresetItems field={state} change={change} />
        </LateMenu>
      )}
      <OverlayControl view={view} change={change} />
    </>
  );
  return (
    <Page title="Explorer" actions={actions}>
      {state.status === 'waiting' && <Pending what="The results" query={state.query} />}
      <Suspense>{state.status === 'empty' && <NoResults what="sweeps" />}</Suspense>
      {state.status === 'ready' && <Explorer field={state} {...{ view, change, span, missed }} />}
    </Page>
  );
}

interface ExplorerProps extends Omit<Props, 'scene'> {
  field: Field;
  span: RunSpan;
  missed: string[];
}

function Explorer({ span, missed: missedRuns, ...rest }: ExplorerProps): ReactNode {
  const { field, view, change } = rest;
  const scene = useScene(view, field);
  const props = { ...rest, scene };
  const { choice, names } = field;
  const curves = useMemo(() => joined([field.curves, scene.histories.curves]), [field.curves, scene.histories.curves]);
  const point = view.point && curves.points.find(({ id }) => id === view.point);
  const member = point && scene.cast.find(({ series }) => series.key === point.series);
  const lost = [...choice.missed, ...missedRuns, ...scene.missed, ...(view.point && !member ? ['its point'] : [])];
  const missed = field.isStale || scene.histories.isPending ? [] : lost;
  const close = (): void => change({ point: undefined });
  return (
    <>
      <Suspense>
        {field.catalog.slices.every(({ imported }) => imported === 0) && <NoResults what="sweeps" isBanner />}
      </Suspense>
      <Missed what={missed} />
      <Question {...props} span={span} />
      <Board {...props} span={span} />
      <Problem error={scene.histories.error} />
      <Suspense>{(scene.dates.length > 0 || span.run || span.date) && <Changelog {...props} span={span} />}</Suspense>
      <Suspense>
        <Beside field={field} view={view} change={change} />
      </Suspense>
      <Suspense>
        <div className={`${PANEL} px-4 py-3 empty:hidden [&>details]:border-0 [&>details]:pt-0`}>
          <Architecture model={choice.slice.model} names={names} />
        </div>
      </Suspense>
      <Suspense>
        {point && member && (
          <PointDialog
            key={point.id}
            point={point}
            member={member}
            field={{ ...field, curves }}
            measure={scene.axes.y}
            onClose={close}
          />
        )}
      </Suspense>
    </>
  );
}
