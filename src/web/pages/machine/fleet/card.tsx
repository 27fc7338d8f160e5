import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { describeDeclared } from '../../../../core/fleet/declared-words.ts';
import type { MemberView } from '../../../../core/fleet/member.ts';
import { visible } from '../../../../core/text.ts';
import { engineLabel, holdingsLabel } from '../../../fleet/engines.ts';
import { MachineCard } from '../../../fleet/machine-card.tsx';
import { Button } from '../../../ui/button.tsx';
import { Prose } from '../../../ui/command.tsx';
import { CommandDialog, ManageMenu } from './manage.tsx';

const TONES = { error: 'text-bad', warning: 'text-warn', note: 'text-muted' };

function Engines({ engines }: Pick<MemberView, 'engines'>): ReactNode {
  if (engines.length === 0) return <p className="text-muted">No engine has been reported.</p>;
  return (
    <ul aria-label="Engines" className="space-y-1">
      {engines.map((engine) => (
        <li key={engine.address} className="flex items-baseline justify-between gap-3">
          <span className="truncate">{engineLabel(engine)}</span>
          {!engine.problem && <span className="shrink-0 text-muted tabular-nums">{holdingsLabel(engine)}</span>}
        </li>
      ))}
    </ul>
  );
}

/** Of a message in several lines, only the first is in its severity's colour. */
function Trouble({ problem: { severity, message } }: { problem: MemberView['problems'][number] }): ReactNode {
  return (
    <div className="wrap-anywhere space-y-1">
      {message.split('\n').map((line, index) => (
        <p key={line} className={index === 0 ? TONES[severity] : 'text-muted'}>
          <Prose text={line} />
        </p>
      ))}
    </div>
  );
}

export function FleetCard({ member, handle }: { member: MemberView; handle: ReactNode }): ReactNode {
  const { id, own, machine, engines, notes, address, version } = member;
  // The page says that once for them all.
  const problems = member.problems.filter(({ code }) => code !== 'other_hub');
  const stated = describeDeclared(member.declared).join(' · ');
  const [isInviting, setInviting] = useState(false);
  const facts = [own && "The hub's own machine", version && `Pitwall ${version}`, address];
  return (
    <MachineCard
      member={member}
      link={(name): ReactNode => (
        <Link to="/machine" search={{ id }} className="rounded hover:underline">
          {name}
        </Link>
      )}
      actions={
        <>
          <ManageMenu member={member} />
          {handle}
        </>
      }
    >
      <div className="flex flex-1 flex-col gap-2.5 text-xs leading-5">
        {machine ? (
          <Engines engines={engines} />
        ) : (
          <div className="flex flex-wrap items-center justify-between gap-2">
            <p className="text-muted">Its agent has yet to enrol.</p>
            <Button onClick={(): void => setInviting(true)}>Get its command</Button>
          </div>
        )}
        {!machine && stated && <p className="wrap-anywhere text-muted">You set: {visible(stated)}</p>}
        {problems.map((problem) => (
          <Trouble key={problem.code + problem.message} problem={problem} />
        ))}
        {notes && <p className="wrap-anywhere line-clamp-2 text-muted">{visible(notes)}</p>}
        <div className="mt-auto flex items-baseline justify-between gap-3">
          <p className="wrap-anywhere text-muted">{visible(facts.filter(Boolean).join(' · '))}</p>
          <Link
            to="/machine"
            search={{ id }}
            aria-label={`Details of ${visible(member.name)}`}
            className="action shrink-0 font-medium"
          >
            Details
          </Link>
        </div>
        {isInviting && <CommandDialog member={member} onClose={(): void => setInviting(false)} />}
      </div>
    </MachineCard>
  );
}
