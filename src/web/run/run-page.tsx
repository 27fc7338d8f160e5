import { Link, Navigate, useLocation } from '@tanstack/react-router';
import { Download, type LucideIcon, Plus, RotateCw, SearchX } from 'lucide-react';
import type { ComponentType, ReactNode } from 'react';
import type { MemberView } from '../../core/fleet/member.ts';
import { prunedNotice } from '../../core/pruned.ts';
import { whyNotAgain } from '../../core/repeatable.ts';
import { runNoun } from '../../core/run-nouns.ts';
import { describeWork } from '../../core/run-words.ts';
import type { Spec } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';
import { useRunAgain } from '../data/actions.ts';
import { hasStatus } from '../data/http.ts';
import { useFeed, useHubBusy } from '../data/live.ts';
import { ImportedRunError, useIsAdmin, useLatestRun } from '../data/queries.ts';
import { WithFleet } from '../form/run-form.tsx';
import { Button, buttonStyle } from '../ui/button.tsx';
import { Menu } from '../ui/menu.tsx';
import { Page } from '../ui/page.tsx';
import { Empty, Pending, Problem } from '../ui/states.tsx';
import { formatTime } from '../ui/time.ts';
import { cautionsOf } from './cautions.ts';
import { useBaseline } from './comparison/baseline.ts';
import { ComparisonPanel } from './comparison/panel.tsx';
import { CancelButton, ExportItems } from './controls.tsx';
import { ExplorerLink } from './explorer-link.tsx';
import { RunFacts } from './facts.tsx';
import { FlagList, Flags } from './flags.tsx';
import { Imported } from './imported.tsx';
import { ImportedFigures } from './imported-figures.tsx';
import { pageOf, stateLink } from './link.ts';
import { BaselineBadge, usePin } from './pin.tsx';
import { placeOf } from './seats.ts';
import { Status } from './status.tsx';
import { TelemetryPanel } from './telemetry/panel.tsx';
import { UsagePanel } from './usage.tsx';
import { type LaneView, type RunView, useRunView } from './view.ts';

/** What sets one kind of run's page apart. */
export interface RunKind {
  kind: Spec['kind'];
  title: string;
  icon: LucideIcon;
  /** What such a run is for, told to someone who has none yet. */
  purpose: string;
  Answer: ComponentType<{ view: RunView; baseline?: LaneView[] }>;
  Form(props: { members: MemberView[] }): ReactNode;
}

/** A run's answer, and the form for another. With no `id`, the latest run of the kind; at `#new`, the form alone. */
export function RunPage({ of, id }: { of: RunKind; id: string | undefined }): ReactNode {
  const admin = useIsAdmin();
  const formOnly = useLocation({ select: ({ hash }) => hash === 'new' }) && admin;
  return (
    <div className="flex flex-col gap-4">
      {formOnly ? (
        <Page title={of.title} summary={of.purpose} />
      ) : id ? (
        <ShownRun key={id} of={of} id={id} />
      ) : (
        <LatestRun of={of} />
      )}
      {admin && <WithFleet kind={of.kind} Form={of.Form} />}
    </div>
  );
}

function LatestRun({ of }: { of: RunKind }): ReactNode {
  const admin = useIsAdmin();
  const query = useLatestRun(of.kind === 'sweep' ? ['sweep', 'plan'] : [of.kind]);
  const id = query.data?.id;
  if (id) return <ShownRun key={id} of={of} id={id} />;
  return (
    <Page title={of.title}>
      {query.data === null ? (
        <Empty icon={of.icon} title={`No ${runNoun(of.kind)}s yet`}>
          {of.purpose} {!admin && 'To start one, open the sign-in link that the hub printed.'}
        </Empty>
      ) : (
        <Pending what="The run" query={query} />
      )}
    </Page>
  );
}

function ShownRun({ of, id }: { of: RunKind; id: string }): ReactNode {
  const { view, query } = useRunView(id);
  if (hasStatus(query.error, 404)) return <Gone of={of} />;
  if (query.error instanceof ImportedRunError) return <Gone of={of} imported={query.error} />;
  if (!view) {
    return (
      <Page title={of.title}>
        <Pending what="The run" query={query} />
      </Page>
    );
  }
  const { run } = view;
  if (pageOf(run) !== of.kind) return <Navigate {...stateLink(run, {})} replace />;
  return <LoadedRun of={of} view={view} />;
}

function LoadedRun({ of, view }: { of: RunKind; view: RunView }): ReactNode {
  const { run, streamed } = view;
  const { id } = run;
  const again = useRunAgain();
  const baseline = useBaseline(view);
  const pin = usePin(view);
  const admin = useIsAdmin();
  const busy = useHubBusy();
  const connected = useFeed(({ connection }) => connection === 'open');

  const running = run.status === 'running';
  const toldByLane = of.kind !== 'sweep' && view.lanes.some(({ detail }) => detail === run.error);
  const summary = [run.label, describeWork(run.spec), placeOf(run), formatTime(run.started_at)];
  const exportButton = (
    <Button>
      <Download /> Export
    </Button>
  );
  const actions = running ? (
    admin && streamed && <CancelButton id={id} />
  ) : (
    <>
      <Menu trigger={exportButton}>
        <ExportItems id={id} />
      </Menu>
      {admin && (
        <>
          {pin.isOffered && <Button onClick={pin.toggle}>{pin.label}</Button>}
          {whyNotAgain(run.spec) === null && (
            <Button disabled={busy || again.isPending} onClick={(): void => again.mutate(id)}>
              <RotateCw /> Run again
            </Button>
          )}
          <Link to={`/${of.kind}`} hash="new" className={buttonStyle('primary')}>
            <Plus /> New {runNoun(of.kind)}
          </Link>
        </>
      )}
    </>
  );
  return (
    <Page
      title={of.title}
      badge={
        <span role="status" className="flex gap-2">
          <Status status={run.status} />
          {pin.isPinned && <BaselineBadge />}
        </span>
      }
      summary={visible(summary.filter(Boolean).join(' · '))}
      actions={actions}
    >
      <Problem error={again.error ?? pin.error} />
      <Problem error={run.status === 'failed' && !toldByLane && run.error} />
      {baseline && !running && <ComparisonPanel run={run} baseline={baseline} />}
      <FlagList label="Cautions" flags={cautionsOf(view)} />
      {run.pruned_at && <p className="text-[13px] text-muted">{prunedNotice(run.pruned_at)}</p>}
      <of.Answer view={view} baseline={baseline?.compared?.lanes} />
      {running && connected && !streamed && (
        <p className="text-[13px] text-muted">
          A run from the command line is not streamed here. Each of its results appears once it is stored.
        </p>
      )}
      <Flags view={view} />
      <UsagePanel view={view} />
      <TelemetryPanel view={view} />
      {(!running || view.results.length > 0) && <RunFacts view={view} />}
    </Page>
  );
}

function Gone({ of, imported }: { of: RunKind; imported?: ImportedRunError }): ReactNode {
  const latest = (
    <Link to={`/${of.kind}`} className={buttonStyle()}>
      Open the latest {runNoun(of.kind)}
    </Link>
  );
  return (
    <Page title={of.title}>
      {imported ? (
        <Imported
          title="This run was imported from another tool"
          command={`pitwall runs show ${imported.id}`}
          action={
            <>
              <ExplorerLink results={imported.results} className={buttonStyle('primary')} />
              {latest}
            </>
          }
        />
      ) : (
        <Empty icon={SearchX} title="This run is not in the store" actions={latest}>
          It may have been deleted, or the link may be for another hub.
        </Empty>
      )}
      {imported && <ImportedFigures results={imported.results} />}
    </Page>
  );
}
