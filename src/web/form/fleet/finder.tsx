import type { ReactNode } from 'react';
import type { MemberView } from '../../../core/fleet/member.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { useExcludeMachines } from '../../data/machines.ts';
import { CONTROL } from '../../fields/fields.tsx';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';

interface Props {
  words: string;
  found: MemberView[];
  total: number;
  onChange(words: string): void;
}

/** Narrows a large fleet's cards, and flips the switches of those that are left. */
export function Finder({ words, found, total, onChange }: Props): ReactNode {
  const exclude = useExcludeMachines();
  const button = (verb: string, excluded: boolean): ReactNode => {
    const ids = found.filter((member) => member.excluded !== excluded).map(({ id }) => id);
    return (
      <Button disabled={ids.length === 0} onClick={(): void => exclude.mutate({ ids, excluded })}>
        {verb} {found.length === total ? 'all' : 'these'}
      </Button>
    );
  };
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
      <input
        type="search"
        aria-label="Find machines"
        placeholder="Find by name, hardware or state"
        className={`${CONTROL} sm:w-72`}
        value={words}
        onChange={({ target }): void => onChange(target.value)}
        // Enter would start the run, on machines that are out of sight.
        onKeyDown={(event): void => void (event.key === 'Enter' && event.preventDefault())}
      />
      <p role="status" className="flex-1 whitespace-nowrap text-muted text-xs">
        {found.length === total ? '' : `${formatCount(found.length)} of `}
        {plural(total, 'machine')}
      </p>
      {button('Include', false)}
      {button('Exclude', true)}
      <Problem error={exclude.error} />
    </div>
  );
}
