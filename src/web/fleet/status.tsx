import type { ReactNode } from 'react';
import type { MemberView } from '../../core/fleet/member.ts';
import { otherHubOf } from '../../core/fleet/other-hub.ts';
import { visible } from '../../core/text.ts';
import { usePatchMachine } from '../data/machines.ts';
import { Problem } from '../ui/states.tsx';
import { formatTime } from '../ui/time.ts';

const DOTS = { Online: 'bg-good', Busy: 'bg-orange', Offline: 'border border-muted', Unknown: 'bg-edge' };

export function MachineStatus({ member }: { member: MemberView }): ReactNode {
  const { online, busy, excluded, last_seen_at } = member;
  const away = last_seen_at && otherHubOf(member) ? 'Unknown' : 'Offline';
  const state = !online ? away : busy ? 'Busy' : 'Online';
  const since = last_seen_at ? `last seen ${formatTime(last_seen_at)}` : 'never connected';
  return (
    <span className="inline-flex min-w-0 items-center gap-1.5 text-xs">
      <span className={`size-2 shrink-0 rounded-full ${DOTS[state]}`} />
      <span className="font-medium">{state}</span>
      <span className="truncate text-muted">
        {[excluded && 'excluded', !online && since].flatMap((note) => (note ? `· ${note} ` : []))}
      </span>
    </span>
  );
}

/** Off keeps a machine out of every run that does not name it. The hub remembers. */
export function IncludeSwitch({ member }: { member: MemberView }): ReactNode {
  const patch = usePatchMachine(member.id);
  const included = !member.excluded;
  return (
    <>
      <button
        type="button"
        role="switch"
        aria-checked={included}
        aria-label={`Include ${visible(member.name)}`}
        title={included ? 'Included in runs on all machines' : 'Excluded from runs on all machines'}
        className="ml-auto flex h-6 shrink-0 cursor-pointer items-center gap-2 rounded text-muted text-xs"
        onClick={(): void => patch.mutate({ excluded: included })}
      >
        Include
        <span className={`flex h-4 w-7 rounded-full p-0.5 ${included ? 'justify-end bg-accent' : 'bg-edge'}`}>
          <span className="size-3 rounded-full bg-on-accent" />
        </span>
      </button>
      {patch.error && (
        <div className="basis-full text-xs">
          <Problem error={patch.error} />
        </div>
      )}
    </>
  );
}
