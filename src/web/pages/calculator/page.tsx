import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { Beside } from '../../dashboard/beside/panel.tsx';
import { useCast } from '../../dashboard/cast.ts';
import { precisionsOf } from '../../dashboard/choice.ts';
import { type Field, useChoice, useField } from '../../dashboard/field.ts';
import { Headline } from '../../dashboard/headline.tsx';
import { Missed } from '../../dashboard/missed.tsx';
import { NoResults } from '../../dashboard/no-results.tsx';
import { OverlayControl, useOverlay } from '../../dashboard/overlay/overlay.tsx';
import { PointDialog } from '../../dashboard/point/dialog.tsx';
import { type ChangeView, listed, oneOf, useView, type View } from '../../dashboard/view.ts';
import { Segments } from '../../fields/toggles.tsx';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { Pending } from '../../ui/states.tsx';
import { Answer } from './answer.tsx';
import { ApiPanel } from './api-panel.tsx';
import { askedOf, TABS } from './asked.ts';
import { Controls } from './controls.tsx';
import { headlineOf } from './headline.ts';
import { QuotesPanel } from './quotes-panel.tsx';
import { RatiosPanel } from './ratios-panel.tsx';
import { reckon } from './reckoning.ts';
import { UsersPanel } from './users-panel.tsx';

const PANELS = {
  table: { label: 'Table', Panel: QuotesPanel },
  ratios: { label: 'Ratios', Panel: RatiosPanel },
  users: { label: 'Users', Panel: UsersPanel },
  api: { label: 'Break-even', Panel: ApiPanel },
};

const DETAILS = 'details';

const SETTLE_MS = 200;

/** The view with the slider's target, which reaches the link once it rests: Safari limits how often that may change. */
function useSliding(view: View, change: ChangeView): [View, (target: number) => void] {
  const [slid, slide] = useState<number>();
  const target = slid?.toString();
  if (target !== undefined && target === view.target) slide(undefined);
  useEffect(() => {
    if (target === undefined) return;
    const timer = window.setTimeout(() => change({ target }, { replace: true }), SETTLE_MS);
    return (): void => window.clearTimeout(timer);
  }, [target, change]);
  return [useMemo(() => (target === undefined ? view : { ...view, target }), [view, target]), slide];
}

function Calculator({ field }: { field: Field }): ReactNode {
  const [linked, change] = useView();
  const [view, slide] = useSliding(linked, change);
  const cast = useCast(field.curves.series, field.names, field.others);
  const reckoning = useMemo(() => reckon(field, cast, askedOf(view, field)), [field, cast, view]);
  const tab = oneOf(view.show, TABS) ?? 'table';
  const { Panel } = PANELS[tab];
  const point = field.curves.points.find(({ id }) => id === view.point);
  const member = cast.find(({ series }) => series.key === point?.series);
  const { missed, slice } = field.choice;
  /** Until a precision is chosen, another model or workload opens on all of its own. */
  function move(patch: View): void {
    const isAway = 'model' in patch && (patch.model !== slice.model || patch.seq !== slice.workload);
    change(isAway && !view.prec ? { ...patch, prec: undefined } : patch);
  }
  const hasPublished = field.catalog.slices.some(({ kind, imported }) => kind === 'sweep' && imported > 0);
  return (
    <>
      <Missed what={missed} />
      {/* The answer is beside the controls, so that a second line of it cannot move the slider from under a hand. */}
      <div className="grid items-start gap-x-4 lg:grid-cols-[minmax(0,1fr)_22rem] lg:grid-rows-[auto_1fr]">
        <div className="min-w-0 space-y-4">
          <Headline isStale={field.isStale}>{headlineOf(reckoning)}</Headline>
          <Answer reckoning={reckoning} change={change} />
        </div>
        <div className="min-w-0 max-lg:mt-4 lg:row-span-2">
          <Controls reckoning={reckoning} cast={cast} onMove={move} onSlide={slide} />
        </div>
        <div className="min-w-0 *:mt-4">
          {!hasPublished && <NoResults what="published results" isBanner />}
          <Beside field={field} view={view} change={move} />
        </div>
      </div>
      <div id={DETAILS} className="scroll-mt-4">
        <Segments
          label="Details"
          options={TABS.map((key) => ({ key, label: PANELS[key].label }))}
          value={tab}
          onChange={(show): void => change({ show })}
        />
      </div>
      <Panel reckoning={reckoning} view={view} />
      {point && member && (
        <PointDialog
          {...{ point, member, field }}
          measure={reckoning.measure}
          onClose={(): void => change({ point: undefined })}
        />
      )}
    </>
  );
}

export function CalculatorPage(): ReactNode {
  const [view, change] = useView();
  const overlay = useOverlay(view);
  const { choice } = useChoice(view, 'sweep', overlay);
  // An H200 has no FP4, and there is one bar for each GPU however many precisions compete for it.
  const prec = view.prec ?? listed(choice ? precisionsOf(choice.slice) : []);
  const state = useField({ ...view, prec }, { pool: view.pool === '1' || undefined }, overlay);
  const jumpTo = (show: keyof typeof PANELS) => (): void => {
    change({ show });
    const details = document.getElementById(DETAILS);
    details?.querySelectorAll('input')[TABS.indexOf(show)]?.focus({ preventScroll: true });
    details?.scrollIntoView();
  };
  const actions = (
    <>
      {state.status === 'ready' && <Button onClick={jumpTo('users')}>Size for users</Button>}
      {state.status === 'ready' && <Button onClick={jumpTo('api')}>Compare with an API</Button>}
      <OverlayControl view={view} change={change} />
    </>
  );
  return (
    <Page title="Calculator" actions={actions}>
      {state.status === 'waiting' && <Pending what="The results" query={state.query} />}
      {state.status === 'empty' && <NoResults what="sweeps" />}
      {state.status === 'ready' && <Calculator field={state} />}
    </Page>
  );
}
