import { useNavigate, useSearch } from '@tanstack/react-router';
import { SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MemberView } from '../../../../core/fleet/member.ts';
import { otherHubOf } from '../../../../core/fleet/other-hub.ts';
import { plural } from '../../../../core/format.ts';
import { visible } from '../../../../core/text.ts';
import { CONTROL } from '../../../fields/fields.tsx';
import { AddMachineLink } from '../../../fleet/add-link.tsx';
import { CARD_GRID, MachineGrid } from '../../../fleet/machine-grid.tsx';
import { isFound } from '../../../fleet/search.ts';
import { Page } from '../../../ui/page.tsx';
import { Empty } from '../../../ui/states.tsx';
import { FleetCard } from './card.tsx';

/** Fewer than this are all in sight at once. */
const SEARCH_FROM = 7;

function summaryOf(members: readonly MemberView[]): string {
  const [elsewhere] = members.flatMap((member) => otherHubOf(member) ?? []);
  if (elsewhere) return `${plural(members.length, 'machine')}. ${visible(elsewhere)}`;
  const counts = (['online', 'busy', 'excluded'] as const).flatMap((state) => {
    const count = members.filter((member) => member[state]).length;
    return count > 0 || state === 'online' ? `${count} ${state}` : [];
  });
  return `${plural(members.length, 'machine')}: ${counts.join(', ')}.`;
}

function Search({ query }: { query: string }): ReactNode {
  const navigate = useNavigate();
  // The address follows a moment later, which would move the caret.
  const [typed, setTyped] = useState(query);
  return (
    <input
      type="search"
      aria-label="Find a machine"
      placeholder="Find by name, hardware or state"
      className={`${CONTROL} sm:max-w-xs`}
      value={typed}
      onChange={({ target: { value } }): void => {
        setTyped(value);
        void navigate({ to: '/machine', search: { q: value || undefined }, replace: true });
      }}
    />
  );
}

export function Fleet({ members }: { members: MemberView[] }): ReactNode {
  const { q: query = '' } = useSearch({ from: '/machine' });
  const found = members.filter((member) => isFound(member, query));
  return (
    <Page title="Machines" summary={summaryOf(members)} actions={<AddMachineLink look="primary" />}>
      {(members.length >= SEARCH_FROM || query !== '') && <Search query={query} />}
      {query === '' ? (
        <MachineGrid members={members}>
          {(member, handle): ReactNode => <FleetCard member={member} handle={handle} />}
        </MachineGrid>
      ) : found.length === 0 ? (
        <Empty icon={SearchX} title="No machine matches">
          Names, labels, notes and hardware are searched, and the words online, offline, busy, included and excluded.
        </Empty>
      ) : (
        // A part of the fleet cannot be put in order.
        <ul aria-label="Machines" className={CARD_GRID}>
          {found.map((member) => (
            <li key={member.id} className="min-w-0">
              <FleetCard member={member} handle={null} />
            </li>
          ))}
        </ul>
      )}
    </Page>
  );
}
