import { Link, Navigate, useSearch } from '@tanstack/react-router';
import { ChevronRight, ChevronsLeft, Import, ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportedRunsPage, RunsPage } from '../../../core/api.ts';
import { isTimedKind } from '../../../core/run-spec.ts';
import { useRunAgain } from '../../data/actions.ts';
import { hasStatus } from '../../data/http.ts';
import { useRuns } from '../../data/queries.ts';
import { NoRuns } from '../../run/no-runs.tsx';
import { buttonStyle } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Empty, Pending, Problem } from '../../ui/states.tsx';
import { FILTERS } from './filters.ts';
import { ImportedRow } from './imported-row.tsx';
import { NoTimedRuns } from './no-timed-runs.tsx';
import { RunRow } from './row.tsx';
import { SelectionBar } from './selection.tsx';

const PAGE_SIZE = 20;

export function HistoryPage(): ReactNode {
  const { kind, cursor } = useSearch({ from: '/history' });
  const query = useRuns<RunsPage | ImportedRunsPage>({ kind, cursor, limit: PAGE_SIZE });
  const again = useRunAgain();

  const page = query.data;
  // A mangled link opens the newest runs.
  if (cursor && hasStatus(query.error, 400)) return <Navigate to="/history" search={{ kind }} replace />;
  const whose = kind === 'imported' ? 'you imported from another tool' : 'Pitwall measured';
  return (
    <Page title="History" summary={`Every run that ${whose}, newest first.`} actions={<Filters kind={kind} />}>
      <Problem error={again.error} />
      {!page ? (
        <Pending what="The history" query={query} />
      ) : page.runs.length === 0 && kind === 'plan' && !cursor ? (
        <Empty icon={ListChecks} title="No plans yet">
          A plan sweeps a matrix of models, lengths and loads. Run one with <code>pitwall sweep --plan FILE</code>.
        </Empty>
      ) : page.runs.length === 0 && kind === 'imported' && !cursor ? (
        <Empty icon={Import} title="Nothing has been imported yet">
          Bring in the runs of bench-race, InferenceX or a benchmark client with <code>pitwall import</code>, or on the
          Data page.
        </Empty>
      ) : page.runs.length === 0 && kind && isTimedKind(kind) && !cursor ? (
        <NoTimedRuns kind={kind} />
      ) : page.runs.length === 0 ? (
        <NoRuns title={cursor ? 'No older runs' : `No ${kind ?? 'run'}s yet`} />
      ) : (
        <RunList key={`${kind} ${cursor}`} runs={page.runs} onAgain={again.mutate} />
      )}
      {(cursor || page?.next) && (
        <nav aria-label="More runs" className="flex justify-end gap-2">
          {cursor && (
            <Link to="/history" search={{ kind }} activeOptions={{ exact: true }} className={buttonStyle()}>
              <ChevronsLeft /> Newest
            </Link>
          )}
          {page?.next && (
            <Link to="/history" search={{ kind, cursor: page.next }} className={buttonStyle()}>
              Older <ChevronRight />
            </Link>
          )}
        </nav>
      )}
    </Page>
  );
}

type Listed = (RunsPage | ImportedRunsPage)['runs'][number];

function RunList({ runs, onAgain }: { runs: Listed[]; onAgain(id: string): void }): ReactNode {
  const [ids, setIds] = useState<string[]>([]);
  const offered = runs.map(({ run }) => run).filter(({ status }) => status !== 'running');
  const choose = (id: string, isChosen: boolean): void =>
    setIds(isChosen ? [...ids, id] : ids.filter((one) => one !== id));
  return (
    <div className={PANEL}>
      <SelectionBar offered={offered} chosen={offered.filter(({ id }) => ids.includes(id))} onChoose={setIds} />
      <ul aria-label="Runs" className="divide-y">
        {runs.map((one) => {
          const { id } = one.run;
          const choice = { isChosen: ids.includes(id), onChoose: (isChosen: boolean): void => choose(id, isChosen) };
          return 'counts' in one ? (
            <ImportedRow key={id} {...one} {...choice} />
          ) : (
            <RunRow key={id} {...one} {...choice} onAgain={(): void => onAgain(id)} />
          );
        })}
      </ul>
    </div>
  );
}

function Filters({ kind }: { kind: string | undefined }): ReactNode {
  return (
    <nav aria-label="Kind of run" className="flex flex-wrap rounded-lg bg-inset p-0.5 font-medium text-[13px]">
      {FILTERS.map((filter) => (
        <Link
          key={filter.label}
          to="/history"
          search={{ kind: filter.kind }}
          activeOptions={{ exact: true }}
          className={`rounded-md px-2 py-1 sm:px-2.5 ${filter.kind === kind ? 'bg-panel ring-1 ring-edge' : 'text-muted hover:text-ink'}`}
        >
          {filter.label}
        </Link>
      ))}
    </nav>
  );
}
