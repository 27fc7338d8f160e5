// A run that another tool measured. It has no page of its own, so its row opens on its figures.
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ImportedRunsPage } from '../../../core/api.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { ImportedRunError, useRunDetail } from '../../data/queries.ts';
import { ExplorerLink } from '../../run/explorer-link.tsx';
import { ImportedFigures } from '../../run/imported-figures.tsx';
import { buttonStyle } from '../../ui/button.tsx';
import { Command } from '../../ui/command.tsx';
import { Pending } from '../../ui/states.tsx';
import { formatTime } from '../../ui/time.ts';

type Props = ImportedRunsPage['runs'][number] & { isChosen: boolean; onChoose(isChosen: boolean): void };

/** A source may give only the day, which is then no time in any zone. */
const whenOf = (started: string | null): string =>
  started === null ? 'Undated' : started.includes('T') ? formatTime(started) : started;

function Contents({ id }: { id: string }): ReactNode {
  const query = useRunDetail(id, false);
  if (!(query.error instanceof ImportedRunError)) return <Pending what="The run" query={query} />;
  const { results } = query.error;
  return (
    <div className="flex flex-col gap-3 px-4 pb-4">
      <ImportedFigures results={results} />
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 text-[13px] text-muted">
        <ExplorerLink results={results} className={buttonStyle()} />
        <p>
          <Command text={`pitwall runs show ${id}`} /> has its sources and attachments.
        </p>
      </div>
    </div>
  );
}

export function ImportedRow({ run, counts, subject, isChosen, onChoose }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const title = visible(subject || run.label || `Run ${run.id}`);
  const unfinished = counts.results - counts.ok;
  const summary = [
    whenOf(run.started_at),
    subject && run.label,
    plural(counts.results, 'result') + (unfinished > 0 ? `, ${formatCount(unfinished)} with no figures` : ''),
  ];
  return (
    <li className="relative">
      <input
        type="checkbox"
        aria-label={`Select run ${visible(run.id)}`}
        className="absolute top-3.5 left-4 size-4"
        checked={isChosen}
        onChange={({ target }): void => onChoose(target.checked)}
      />
      <details className="group/run" onToggle={({ currentTarget }): void => setOpen(currentTarget.open)}>
        <summary className="ml-12 flex cursor-pointer items-center gap-4 py-3 pr-4 -outline-offset-2 hover:text-link">
          <span className="min-w-0 flex-1">
            <span className="wrap-anywhere font-medium">{title}</span>
            <span className="mt-0.5 block text-muted text-xs">{visible(summary.filter(Boolean).join(' · '))}</span>
          </span>
          <ChevronRight className="size-4 shrink-0 text-muted group-open/run:rotate-90" />
        </summary>
        {isOpen && <Contents id={run.id} />}
      </details>
    </li>
  );
}
