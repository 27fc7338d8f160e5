import { Link } from '@tanstack/react-router';
import { ChevronLeft, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MemberView } from '../../../core/fleet/member.ts';
import { otherHubOf } from '../../../core/fleet/other-hub.ts';
import type { Problem as Trouble } from '../../../core/machine.ts';
import { useHubBusy } from '../../data/live.ts';
import { refresh } from '../../data/queries.ts';
import { AddMachineLink } from '../../fleet/add-link.tsx';
import { Button, buttonStyle } from '../../ui/button.tsx';
import { Page } from '../../ui/page.tsx';
import { Problem } from '../../ui/states.tsx';
import { CostPanel } from './cost.tsx';
import { useDoctor, useOwnerships } from './data.ts';
import { EngineControls } from './engine-controls.tsx';
import { EnginesPanel } from './engines.tsx';
import { CommandDialog, ManageMenu } from './fleet/manage.tsx';
import { HardwarePanel } from './hardware.tsx';
import { HealthPanel } from './health.tsx';
import { TelemetryPanel } from './telemetry.tsx';

const RANKS = { error: 0, warning: 1, note: 2 };

/** Worst first. What both the check and the link report is said once. */
function merged(found: readonly Trouble[], ofLink: readonly Trouble[]): Trouble[] {
  const more = ofLink.filter(({ message }) => !found.some((one) => one.message === message));
  return [...found, ...more].sort((a, b) => RANKS[a.severity] - RANKS[b.severity]);
}

/** One machine, as checked just now or, while it is offline, as it last described itself. */
export function Detail({ member, isAlone }: { member: MemberView; isAlone: boolean }): ReactNode {
  const { id, online, own } = member;
  const busy = (useHubBusy() && isAlone) || member.busy;
  const doctor = useDoctor(member, busy);
  const [isInviting, setInviting] = useState(false);
  const costs = useOwnerships();
  const checked = online ? doctor.data?.machines.find((one) => one.machine.id === id) : undefined;
  const machine = checked?.machine ?? member.machine;
  const when = checked && `Checked at ${new Date(doctor.dataUpdatedAt).toLocaleTimeString()}.`;
  const why = otherHubOf(member) ? 'This hub cannot ask it' : 'It is offline';
  const away = machine ? `${why}, so this is what it last reported.` : 'Its agent has yet to enrol.';
  const state = online ? (when ?? (doctor.isFetching ? 'Checking the machine…' : 'It has not been checked.')) : away;
  return (
    <Page
      title="Machine"
      summary={online && busy ? `${state} Another check would disturb the job that is running.` : state}
      actions={
        <>
          {!isAlone && (
            <Link to="/machine" className={buttonStyle()}>
              <ChevronLeft /> All machines
            </Link>
          )}
          {online && (
            <Button disabled={busy} onClick={(): void => void (doctor.isFetching || refresh('machines'))}>
              <RotateCw /> {doctor.isFetching ? 'Checking…' : 'Check again'}
            </Button>
          )}
          {!machine && (
            <Button look="primary" onClick={(): void => setInviting(true)}>
              Get its command
            </Button>
          )}
          {isAlone && <AddMachineLink look="primary" />}
          <ManageMenu member={member} />
        </>
      }
    >
      <Problem error={(online && doctor.error) || costs.error} />
      <HealthPanel
        member={{ ...member, machine }}
        problems={merged(checked?.problems ?? [], member.problems)}
        isChecked={checked !== undefined}
        isAlone={isAlone}
      />
      {machine && online && <TelemetryPanel machine={machine} own={own} />}
      {machine && <HardwarePanel machine={machine} name={own ? null : member.name} />}
      <EngineControls member={member} />
      {machine && <EnginesPanel engines={member.engines} own={own} />}
      {costs.data && <CostPanel machineId={id} ownership={costs.data.ownership[id] ?? null} />}
      {isInviting && <CommandDialog member={member} onClose={(): void => setInviting(false)} />}
    </Page>
  );
}
