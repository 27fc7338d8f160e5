import type { ComponentProps, ReactNode } from 'react';
import type { MemberView } from '../../core/fleet/member.ts';
import { listSome, visible } from '../../core/text.ts';
import { PANEL } from '../ui/panel.tsx';
import { useMachineColor } from './colors.ts';
import { MachineTitle } from './machine-title.tsx';
import { IncludeSwitch, MachineStatus } from './status.tsx';
import { Vitals } from './vitals.tsx';

interface Props extends Pick<ComponentProps<typeof MachineTitle>, 'heading' | 'link'> {
  member: MemberView;
  /** In the top corner: a menu, the handle to move it by. */
  actions?: ReactNode;
  /** Each is a section of its own, under a rule. */
  children?: ReactNode;
}

/** A member of the fleet as it is now. */
export function MachineCard({ member, actions, children, ...title }: Props): ReactNode {
  const { id, name, machine, online, excluded, shares_host_with } = member;
  const own = useMachineColor(id);
  const color = online && !excluded ? own : 'var(--color-muted)';
  return (
    <article
      aria-label={visible(name)}
      className={`${PANEL} flex h-full flex-col divide-y *:p-4 ${excluded ? 'border-edge border-dashed' : ''}`}
    >
      <div className="flex flex-col gap-3">
        <div className="flex items-start gap-1">
          <MachineTitle of={member} color={color} {...title} />
          {actions && <div className="-mt-1 -mr-2 flex">{actions}</div>}
        </div>
        <div className="flex flex-wrap items-center gap-x-3">
          <div className="flex min-w-0 flex-1 basis-0">
            <MachineStatus member={member} />
          </div>
          <IncludeSwitch member={member} />
        </div>
        {machine && <Vitals machine={machine} online={online} color={color} />}
        {shares_host_with.length > 0 && (
          <p className="wrap-anywhere text-warn text-xs">
            Shares its host with {visible(listSome(shares_host_with, 3))}
          </p>
        )}
      </div>
      {children}
    </article>
  );
}
