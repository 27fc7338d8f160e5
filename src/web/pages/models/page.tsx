import { Boxes, Download, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { policyVerdict, syncableIn } from '../../../core/fleet/model-policy.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { AdminOnly } from '../../shell/signed-out.tsx';
import { Button } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Empty, Pending, Problem } from '../../ui/states.tsx';
import { Checkpoints } from './checkpoints/section.tsx';
import { useModelTable, useModelTasks, useSync } from './data.ts';
import { ModelGrid } from './grid.tsx';
import { RequireForm } from './require-form.tsx';

function Models(): ReactNode {
  const { query, check } = useModelTable();
  const tasks = useModelTasks();
  const sync = useSync();
  const table = query.data;
  if (!table) {
    return (
      <Page title="Models">
        <Pending what="The models" query={query} text="Asking each machine…" />
      </Page>
    );
  }
  const actions = (
    <>
      <Button onClick={(): void => check.mutate()}>
        <RotateCw className={check.isPending ? 'motion-safe:animate-spin' : undefined} /> Check again
      </Button>
      <Button look="primary" disabled={syncableIn(table) === 0} onClick={(): void => sync.mutate({})}>
        <Download /> Sync missing
      </Button>
    </>
  );
  return (
    <Page title="Models" summary={policyVerdict(table)} actions={actions}>
      <Problem error={query.error ?? sync.error} />
      {table.models.length > 0 ? (
        <div className={`${PANEL} overflow-hidden`}>
          <ModelGrid table={table} tasks={tasks.filter(({ kind }) => kind !== 'checkpoint')} />
        </div>
      ) : (
        <Empty icon={Boxes} title="No machine has a model yet">
          Require one below, and then sync it to every machine.
        </Empty>
      )}
      <RequireForm />
      <Checkpoints tasks={tasks.filter(({ kind }) => kind === 'checkpoint')} />
    </Page>
  );
}

export function ModelsPage(): ReactNode {
  if (useIsAdmin()) return <Models />;
  return (
    <Page title="Models">
      <AdminOnly title="Sign in to see the machines' models">
        They are for the hub's owner, who has the sign-in link that it printed.
      </AdminOnly>
    </Page>
  );
}
