import { Link } from '@tanstack/react-router';
import { CircleCheck, Clock } from 'lucide-react';
import { type ReactNode, useEffect, useId, useState } from 'react';
import type { Enrolment } from '../../../../core/fleet/enrolment.ts';
import { visible } from '../../../../core/text.ts';
import { hasStatus } from '../../../data/http.ts';
import { refresh, useMachines } from '../../../data/queries.ts';
import { describeMachine } from '../../../fleet/describe.ts';
import { Button, buttonStyle } from '../../../ui/button.tsx';
import { Empty, Pending, Problem } from '../../../ui/states.tsx';
import { useArrival, useEnrolment } from './data.ts';
import { Paste } from './paste.tsx';

interface Props {
  /** The id that it enrols as. Without it, a new machine. */
  machine?: string;
  /** Where to paste it. */
  advice: string;
  /** What else is offered once it has arrived. */
  next?: ReactNode;
}

/** A command to paste, and then the machine arriving. */
export function Invitation({ machine, ...rest }: Props): ReactNode {
  const [round, setRound] = useState(0);
  const query = useEnrolment(machine, useId() + round);
  if (query.data) return <Waiting enrolment={query.data} renew={(): void => setRound(round + 1)} {...rest} />;
  const text = hasStatus(query.failureReason, 409)
    ? "Waiting for the job on the hub's machine to end, since packing Pitwall would slow it…"
    : 'Packing Pitwall…';
  return <Pending what="The command" query={query} text={text} />;
}

function Arrived({ id, name, next }: { id: string; name: string; next: ReactNode }): ReactNode {
  const machine = useMachines(true).data?.machines.find((one) => one.id === id)?.machine;
  useEffect(() => void refresh('machines'), []);
  const detail = (
    <Link to="/machine" search={{ id }} className={buttonStyle('primary')}>
      See its engines
    </Link>
  );
  return (
    <div role="status">
      <Empty
        icon={CircleCheck}
        title={`${visible(name)} has joined`}
        actions={
          <>
            {detail}
            {next}
          </>
        }
      >
        {machine && <span className="block">{visible(describeMachine(machine).join(' · '))}</span>}
        It is online while its agent runs, which <code>~/.pitwall/bin/pitwall agent</code> starts again.
      </Empty>
    </div>
  );
}

function Waiting({ enrolment, advice, next, renew }: Props & { enrolment: Enrolment; renew(): void }): ReactNode {
  const { data: arrival, error } = useArrival(enrolment.id);
  const { status = 'waiting', machine } = arrival ?? {};
  if (status === 'online' && machine) return <Arrived {...machine} next={next} />;
  if (status === 'expired' || status === 'revoked') {
    return (
      <div role="status">
        <Empty
          icon={Clock}
          title={status === 'expired' ? 'This command has expired' : 'This command was revoked'}
          actions={<Button onClick={renew}>Get a new one</Button>}
        >
          It can no longer enrol a machine.
        </Empty>
      </div>
    );
  }
  const until = new Date(enrolment.expires_at).toLocaleTimeString([], { timeStyle: 'short' });
  return (
    <>
      <p className="wrap-anywhere text-muted leading-relaxed">{advice}</p>
      <Paste enrolment={enrolment} />
      <Problem error={error} />
      <p role="status" className="flex gap-2.5 border-t pt-4 text-[13px]">
        <span className={`mt-1.5 size-2 shrink-0 rounded-full ${machine ? 'bg-good' : 'border border-muted'}`} />
        <span className="wrap-anywhere">
          <span className="font-medium">
            {machine ? `${visible(machine.name)} has enrolled.` : 'Waiting for the machine…'}
          </span>{' '}
          <span className="text-muted">
            {machine ? 'Its agent starts when the install is done.' : `The command works once, until ${until}.`}
          </span>
        </span>
      </p>
    </>
  );
}
