import { useMutation } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { ChartScatter, CloudDownload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportJob } from '../../core/data/imports.ts';
import { useIsAdmin } from '../data/queries.ts';
import { Button, buttonStyle } from '../ui/button.tsx';
import { PANEL } from '../ui/panel.tsx';
import { Empty, Problem } from '../ui/states.tsx';
import { isRunning, startFetch, useJobs } from './imports/jobs.ts';
import { JobProgress } from './imports/progress.tsx';

/** Why this is still showing, though the import has ended. */
function outcomeOf({ status, error, report }: ImportJob, what: string): string | null {
  if (status === 'running' || status === 'cancelled') return null;
  const reason = error ?? report?.rejected[0]?.reason;
  if (reason) return `InferenceX could not be imported${report?.new ? ' in full' : ''}. ${reason}`;
  return `The import ended, and brought no ${what}.`;
}

/** For a page with nothing to chart: offers InferenceX's results, and a sweep where that makes some. `isBanner` is for above the user's own. */
export function NoResults({ what, isBanner = false }: { what: string; isBanner?: boolean }): ReactNode {
  const isAdmin = useIsAdmin();
  const { jobs = [], site } = useJobs().data ?? {};
  const start = useMutation({ mutationFn: () => startFetch({ source: 'inferencex', flags: {} }) });
  const running = jobs.find(isRunning);
  const mine = jobs.find(({ id }) => id === start.data?.id);
  const problem = <Problem error={start.error ?? (mine && outcomeOf(mine, what))} />;
  const offer = (
    <Button look={isBanner ? 'plain' : 'primary'} disabled={start.isPending} onClick={(): void => start.mutate()}>
      <CloudDownload /> Import InferenceX's results
    </Button>
  );
  const download = `The hub downloads them${site ? ` from ${site}` : ''}`;

  if (isBanner) {
    if (!isAdmin) return null;
    return (
      <div className={`${PANEL} space-y-2 px-4 py-2.5`}>
        {running ? (
          <JobProgress job={running} />
        ) : (
          <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
            <p className="min-w-0 flex-1 basis-64 text-[13px] text-muted">
              <span className="font-medium text-ink">See yours beside data-centre GPUs.</span> InferenceX publishes
              results for them. {download}.
            </p>
            {offer}
          </div>
        )}
        {problem}
      </div>
    );
  }
  const actions = running ? (
    <div className="w-md max-w-full">
      <JobProgress job={running} />
    </div>
  ) : (
    <>
      {offer}
      {what !== 'evals' && (
        <Link to="/sweep" hash="new" className={buttonStyle()}>
          Run a sweep
        </Link>
      )}
      <Link to="/data" className={buttonStyle()}>
        Import your own files
      </Link>
      <div className="flex basis-full justify-center text-left empty:hidden">{problem}</div>
    </>
  );
  return (
    <Empty icon={ChartScatter} title={`No ${what} yet`} actions={isAdmin && actions}>
      {isAdmin
        ? `InferenceX publishes results for data-centre GPUs. ${download}, and goes on if you leave this page.`
        : 'They will be here once an admin of this hub has imported or measured some.'}
    </Empty>
  );
}
