import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Machine, Problem } from '../../../core/machine.ts';
import { visible } from '../../../core/text.ts';
import { describeHealth, describeMachine } from '../../fleet/describe.ts';
import { Prose } from '../../ui/command.tsx';
import { PANEL } from '../../ui/panel.tsx';

const SEVERITIES = {
  error: { word: 'Error', icon: CircleAlert, tone: 'text-bad' },
  warning: { word: 'Warning', icon: TriangleAlert, tone: 'text-warn' },
  note: { word: 'Note', icon: Info, tone: 'text-muted' },
};
const WELL = { word: 'Well', icon: CircleCheck, tone: 'text-good' };

/** For a machine whose worst problem has this severity. */
export function HealthIcon({ severity }: { severity: Problem['severity'] | undefined }): ReactNode {
  const { word, icon: Icon, tone } = severity && severity !== 'note' ? SEVERITIES[severity] : WELL;
  return <Icon role="img" aria-label={word} className={`size-4 shrink-0 ${tone}`} />;
}

/** What the machine is, and what is wrong with it. */
export function HealthPanel({ machine, problems }: { machine: Machine; problems: Problem[] }): ReactNode {
  return (
    <section aria-label="Summary" className={PANEL}>
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2 p-4">
        <div className="min-w-0 flex-1 basis-80">
          <h2 className="wrap-anywhere font-semibold text-lg leading-7 tracking-tight">{visible(machine.name)}</h2>
          <p className="mt-0.5 text-muted leading-6">
            {describeMachine(machine).map((part) => (
              <span key={part} className="block sm:inline sm:not-last:after:content-['_·_']">
                {visible(part)}
              </span>
            ))}
          </p>
        </div>
        <p role="status" className="flex h-7 items-center gap-2 font-medium sm:text-[15px]">
          <span aria-hidden>
            <HealthIcon severity={problems[0]?.severity} />
          </span>
          {describeHealth(problems)}
        </p>
      </div>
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
