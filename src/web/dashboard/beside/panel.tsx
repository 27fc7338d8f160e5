import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { isFromTool } from '../../../core/dashboard/differences.ts';
import { labelOf, workloadName } from '../../../core/dashboard/names.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { Button } from '../../ui/button.tsx';
import { Panel } from '../../ui/panel.tsx';
import type { Field } from '../field.ts';
import type { ChangeView, View } from '../view.ts';
import { besideView, nearestSlice, publishedSlices } from './counterpart.ts';
import { Fitting } from './fitting.tsx';
import { OwnSeries } from './own-series.tsx';
import { Sides } from './sides.tsx';

interface Props {
  field: Field;
  view: View;
  change: ChangeView;
}

function AddPublished({ field, change }: Omit<Props, 'view'>): ReactNode {
  const slice = nearestSlice(publishedSlices(field), field);
  if (!slice) return null;
  const next = besideView(slice, field);
  const { names } = field;
  const words = [labelOf(names, 'model', slice.model), workloadName(slice, names)];
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
      <Button look="primary" onClick={(): void => change(next)}>
        Put published results beside it
      </Button>
      <span className="text-[13px] text-muted">{words.join(' · ')}</span>
    </div>
  );
}

/** A panel for under a chart: adds the user's series to it, or published ones to theirs, and says how they differ. */
export function Beside({ field, view, change }: Props): ReactNode {
  const isAdmin = useIsAdmin();
  const { curves, others, names } = field;
  const swept = curves.series.filter(({ origin }) => origin === 'own');
  const yours = [...swept, ...curves.series.filter(isFromTool)];
  const theirs = curves.series.filter((series) => !yours.includes(series));
  const isPaired = yours.length > 0 && theirs.length > 0;
  const published = publishedSlices(field);
  const hasSwept = isPaired || swept.length + others.length > 0;
  if (hasSwept ? published.length + others.length === 0 : !isAdmin) return null;

  function open(model: string, precision: string): void {
    const offering = published.filter((one) => one.model === model && Object.hasOwn(one.precisions, precision));
    const slice = nearestSlice(offering, field);
    if (slice) change(besideView(slice, field, precision));
  }
  return (
    <Panel title="Yours beside theirs">
      <div
        className={`grid items-start gap-x-10 gap-y-3 px-4 py-3 ${isPaired && others.length > 0 ? 'lg:grid-cols-2' : ''}`}
      >
        {swept.length > 0 && theirs.length === 0 && <AddPublished field={field} change={change} />}
        {others.length > 0 && <OwnSeries field={field} view={view} change={change} />}
        {isPaired && (
          <div className="max-w-xl">
            <Sides yours={yours} theirs={theirs} names={names} />
          </div>
        )}
        {!hasSwept && (
          <p className="text-[13px] text-muted">
            <Link to="/sweep" className="link">
              Run a sweep
            </Link>{' '}
            to put your machine on this chart. A published point opens the command that repeats its workload.
          </p>
        )}
      </div>
      {isAdmin && published.length > 0 && <Fitting names={names} onOpen={open} />}
    </Panel>
  );
}
