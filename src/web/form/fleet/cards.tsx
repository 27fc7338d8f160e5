import { type ReactNode, useState } from 'react';
import type { MemberView } from '../../../core/fleet/member.ts';
import { ResetButton } from '../../fleet/engine-actions.tsx';
import { MachineCard } from '../../fleet/machine-card.tsx';
import { MachineGrid } from '../../fleet/machine-grid.tsx';
import { isFound } from '../../fleet/search.ts';
import type { Roster } from '../roster.ts';
import { Finder } from './finder.tsx';
import { type Checked, clearanceOf } from './use-preflight.ts';

interface Props {
  members: MemberView[];
  roster: Roster;
  checked: Checked | undefined;
}

/** Up to this many cards are taken in at a glance. */
const FEW = 9;

/** Every machine, with the lanes that it would run. */
export function Cards({ members, roster, checked }: Props): ReactNode {
  const [words, setWords] = useState('');
  const isMany = members.length > FEW;
  const found = isMany ? members.filter((member) => isFound(member, words)) : members;

  function card(member: MemberView, handle: ReactNode): ReactNode {
    const own = roster.lanes?.filter(({ machine }) => machine === member.name) ?? [];
    const clearances = own.map((lane) => clearanceOf(checked, lane));
    const engine = member.engines.find(({ address }) => address === own[0]?.engine);
    const actions = (
      <>
        <ResetButton member={member} engine={engine} />
        {handle}
      </>
    );
    return (
      <MachineCard member={member} actions={actions} heading="h3">
        {member.excluded ? (
          <p className="text-[13px] text-muted">It takes no part until it is included.</p>
        ) : (
          roster.entries(member, own, clearances)
        )}
      </MachineCard>
    );
  }
  return (
    <div className="flex flex-col gap-4 rounded-b-lg bg-page/60">
      {isMany && <Finder words={words} found={found} total={members.length} onChange={setWords} />}
      <MachineGrid members={members} shown={found}>
        {card}
      </MachineGrid>
    </div>
  );
}
