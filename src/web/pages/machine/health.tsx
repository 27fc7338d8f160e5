import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeDeclared } from '../../../core/fleet/declared-words.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import type { Problem } from '../../../core/machine.ts';
import { listSome, visible } from '../../../core/text.ts';
import { describeHealth, describeMachine } from '../../fleet/describe.ts';
import { IncludeSwitch, MachineStatus } from '../../fleet/status.tsx';
import { Prose } from '../../ui/command.tsx';
import { PANEL } from '../../ui/panel.tsx';

const SEVERITIES = {
  error: { word: 'Error', icon: CircleAlert, tone: 'text-bad' },
  warning: { word: 'Warning', icon: TriangleAlert, tone: 'text-warn' },
  note: { word: 'Note', icon: Info, tone: 'text-muted' },
};
const WELL = { word: 'Well', icon: CircleCheck, tone: 'text-good' };

/** For a machine whose worst problem has this severity. */
function HealthIcon({ severity }: { severity: Problem['severity'] | undefined }): ReactNode {
  const { word, icon: Icon, tone } = severity && severity !== 'note' ? SEVERITIES[severity] : WELL;
  return <Icon role="img" aria-label={word} className={`size-4 shrink-0 ${tone}`} />;
}

interface Props {
  member: MemberView;
  problems: Problem[];
  /** Without a check, no problems is not to say that there are none. */
  isChecked: boolean;
  /** The hub's own machine, with no fleet. */
  isAlone: boolean;
}

/** What the machine is, and what is wrong with it. */
export function HealthPanel({ member, problems, isChecked, isAlone }: Props): ReactNode {
  const { name, label, machine, notes, version, address, shares_host_with: sharers } = member;
  const stated = describeDeclared(member.declared).join(' · ');
  const facts = [
    version && `Pitwall ${version}`,
    address,
    sharers.length > 0 && `Shares its host with ${listSome(sharers)}`,
  ];
  return (
    <section aria-label="Summary" className={PANEL}>
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2 p-4">
        <div className="min-w-0 flex-1 basis-80">
          <h2 className="wrap-anywhere font-semibold text-lg leading-7 tracking-tight">
            {visible(label ?? name)}
            {label && label !== name && <span className="font-normal text-muted text-sm"> {visible(name)}</span>}
          </h2>
          <p className="mt-0.5 text-muted leading-6">
            {(machine
              ? describeMachine(machine)
              : [stated ? `You set: ${stated}` : 'Its hardware is not known yet']
            ).map((part) => (
              <span key={part} className="block sm:inline sm:not-last:after:content-['_·_']">
                {visible(part)}
              </span>
            ))}
          </p>
          {notes && <p className="wrap-anywhere mt-2 whitespace-pre-line text-[13px] leading-6">{visible(notes)}</p>}
        </div>
        {(isChecked || problems.some(({ severity }) => severity !== 'note')) && (
          <p role="status" className="flex h-7 items-center gap-2 font-medium sm:text-[15px]">
            <span aria-hidden>
              <HealthIcon severity={problems[0]?.severity} />
            </span>
            {describeHealth(problems)}
          </p>
        )}
      </div>
      {(!isAlone || member.excluded) && (
        <div className="flex flex-wrap items-center gap-x-4 gap-y-1 border-t px-4 py-2.5">
          <MachineStatus member={member} />
          <p className="wrap-anywhere text-muted text-xs">{visible(facts.filter(Boolean).join(' · '))}</p>
          <IncludeSwitch member={member} />
        </div>
      )}
      {problems.length > 0 && (
        <ul aria-label="Problems" className="divide-y border-t text-[13px] leading-6">
          {problems.map(({ code, severity, message }) => {
            const { word, icon: Icon, tone } = SEVERITIES[severity];
            return (
              <li key={code + message} className="flex gap-3 px-4 py-2.5">
                <Icon role="img" aria-label={word} className={`mt-1 size-4 shrink-0 ${tone}`} />
                <p className={`min-w-0 max-w-4xl whitespace-pre-line ${severity === 'note' ? 'text-muted' : ''}`}>
                  <Prose text={message} />
                </p>
              </li>
            );
          })}
        </ul>
      )}
    </section>
  );
}
