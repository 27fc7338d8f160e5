import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { EvalSets, Evals } from '../../../core/dashboard/evals/schema.ts';
import { dashboardQuery, useNames } from '../../dashboard/data.ts';
import { Missed } from '../../dashboard/missed.tsx';
import { NoResults } from '../../dashboard/no-results.tsx';
import { OverlayControl, useOverlayEvals } from '../../dashboard/overlay/overlay.tsx';
import { useView } from '../../dashboard/view.ts';
import { Page } from '../../ui/page.tsx';
import { Pending } from '../../ui/states.tsx';
import { EvalAnswer } from './answer.tsx';
import { setOf } from './choice.ts';

const NONE: Evals = { evals: [], runs: [] };

function Body(): ReactNode {
  const [view] = useView();
  const [names, stored] = [useNames(), useQuery(dashboardQuery<EvalSets>('eval-sets'))];
  const overlay = useOverlayEvals(view) ?? NONE;
  // An overlay's come first, so that the page opens on what it was given.
  const sets = [...overlay.evals, ...(stored.data?.sets ?? [])];
  const { set, missed } = names.data ? setOf(sets, view, names.data) : { set: undefined, missed: [] };
  const query = useQuery({
    ...dashboardQuery<Evals>('evals', stored.data && set ? { model: set.model, task: set.task } : null),
    // The controls stay, and keep the keyboard's focus, while another model loads.
    placeholderData: (before): Evals | undefined => before,
  });
  if (!names.data) return <Pending what="The registry" query={names} />;
  if (!stored.data) return <Pending what="The evals" query={stored} />;
  if (!set) return <NoResults what="evals" />;
  if (!query.data) return <Pending what="The evals" query={query} />;
  const shown = (query.isPlaceholderData && query.data.evals[0]) || set;
  const laid = overlay.evals
    .filter(({ model, task }) => model === shown.model && task === shown.task)
    .map((one) => ({ ...one, id: `overlay ${one.id}`, is_overlay: true }));
  const [all, runs] = [
    [...query.data.evals, ...laid],
    [...overlay.runs, ...query.data.runs],
  ];
  return (
    <>
      <Missed what={missed} />
      <EvalAnswer {...{ sets, all, runs }} overlaid={overlay.evals.length} set={shown} names={names.data} />
    </>
  );
}

export function EvalsPage(): ReactNode {
  const [view, change] = useView();
  return (
    <Page
      title="Evals"
      summary="Whether a faster way to serve a model still gets the answers right."
      actions={
        <div className="flex flex-wrap gap-2 sm:justify-end">
          <OverlayControl {...{ view, change }} isOfEvals />
        </div>
      }
    >
      <Body />
    </Page>
  );
}
