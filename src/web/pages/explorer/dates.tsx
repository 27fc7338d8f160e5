import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { listed } from '../../dashboard/view.ts';
import { Button } from '../../ui/button.tsx';
import { MOST_COMPARED, MOST_DATES } from './compare.ts';
import type { Props } from './scene.ts';

const WORDS = new Map([
  ['first', 'First run'],
  ['latest', 'Newest run'],
]);

const wordsFor = (date: string): string => WORDS.get(date) ?? date;

/** The dates that are compared, with those on which the chosen series were measured to add. */
export function Dates({ scene: { dates, histories }, change }: Props): ReactNode {
  const measured = new Set(histories.curves.points.flatMap(({ date }) => date ?? []));
  const others = ['latest', ...[...measured].sort().reverse(), 'first'].filter((date) => !dates.includes(date));
  const compare = (next: string[]): void => change({ dates: listed(next) });
  const isUnchanged = !histories.isPending && [...histories.editions.values()].every(({ length }) => length < 2);
  return (
    <fieldset aria-label="Compared dates" className="flex flex-wrap items-center gap-2 border-b px-4 py-2 text-[13px]">
      {dates.map((date) => (
        <Button
          key={date}
          aria-label={`Remove ${wordsFor(date)}`}
          onClick={(): void => compare(dates.filter((one) => one !== date))}
        >
          {wordsFor(date)} <X className="text-muted" />
        </Button>
      ))}
      <select
        aria-label="Add a date"
        className="h-8 rounded-md border border-edge bg-panel px-2 disabled:opacity-50"
        value=""
        disabled={dates.length >= MOST_DATES}
        onChange={({ target }): void => compare([...dates, target.value])}
      >
        <option value="">Add a date</option>
        {others.map((date) => (
          <option key={date} value={date}>
            {wordsFor(date)}
          </option>
        ))}
      </select>
      <span className="min-w-40 flex-1 text-muted text-xs">
        {isUnchanged
          ? 'Each of these series has only one run. Tick another in the legend.'
          : `Up to ${MOST_COMPARED} series on ${MOST_DATES} dates. The newest curve of each is solid.`}
      </span>
      <Button onClick={(): void => compare([])}>Stop comparing</Button>
    </fieldset>
  );
}
