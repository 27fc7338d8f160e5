import { Link, useSearch } from '@tanstack/react-router';
import { ServerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useHubBusy } from '../../data/live.ts';
import { useIsAdmin, useMachines } from '../../data/queries.ts';
import { AddMachineLink } from '../../fleet/add-link.tsx';
import { AdminOnly } from '../../shell/signed-out.tsx';
import { buttonStyle } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { Empty, Pending } from '../../ui/states.tsx';
import { Detail } from './detail.tsx';
import { AddDialog } from './fleet/add-dialog.tsx';
import { Fleet } from './fleet/fleet.tsx';
import { RecordedMachines } from './recorded.tsx';

export function MachinePage(): ReactNode {
  if (useIsAdmin()) {
    // The dialog stands apart, since what is behind it changes when a machine is added.
    return (
      <>
        <Machines />
        <AddDialog />
      </>
    );
  }
  return (
    <Page title="Machines">
      <AdminOnly title="Sign in to see this hub's machines">
        Their telemetry, engines and problems are for their owner, who has the sign-in link that the hub printed. For
        your own machine, run <code>pitwall doctor</code>.
      </AdminOnly>
      <RecordedMachines />
    </Page>
  );
}

/** The fleet, or one machine: the one that was asked for, or the hub's own while there is no other. */
function Machines(): ReactNode {
  const { id } = useSearch({ from: '/machine' });
  const query = useMachines(useHubBusy());
  const members = query.data?.machines;
  if (!members) {
    return (
      <Page title="Machines">
        <Pending what="The machines" query={query} />
      </Page>
    );
  }
  const isAlone = members.length === 1 && members.every(({ own }) => own);
  const asked = members.find((one) => one.id === id) ?? members.find((one) => one.name === id);
  const shown = id === undefined && isAlone ? members[0] : asked;
  if (shown) return <Detail key={shown.id} member={shown} isAlone={isAlone} />;
  if (members.length === 0) return <NoMachine />;
  return id === undefined ? <Fleet members={members} /> : <Unknown />;
}

function Unknown(): ReactNode {
  const back = (
    <Link to="/machine" className={buttonStyle()}>
      All machines
    </Link>
  );
  return (
    <Page title="Machines">
      <Empty icon={ServerOff} title="There is no such machine" actions={back}>
        It may have been removed. Its runs are still in History.
      </Empty>
    </Page>
  );
}

function NoMachine(): ReactNode {
  return (
    <Page title="Machines">
      <Empty icon={ServerOff} title="This hub has no machine to watch" actions={<AddMachineLink look="primary" />}>
        Add one, or start the hub without <code>--no-agent</code>. The{' '}
        <Link to="/fit" className="link">
          Fit page
        </Link>{' '}
        still answers for any GPU or size of memory.
      </Empty>
      <RecordedMachines />
    </Page>
  );
}
