// What has been imported, and taking it back.
import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PastImport } from '../../../../core/data/imports.ts';
import { formatCount, plural } from '../../../../core/format.ts';
import { visible } from '../../../../core/text.ts';
import { refreshJobs } from '../../../dashboard/imports/jobs.ts';
import { sourcesInWords } from '../../../dashboard/imports/progress.tsx';
import { request } from '../../../data/http.ts';
import { Button } from '../../../ui/button.tsx';
import { Confirm } from '../../../ui/confirm.tsx';
import { OutsideLink } from '../../../ui/outside-link.tsx';
import { Panel } from '../../../ui/panel.tsx';
import { Blank, Pending } from '../../../ui/states.tsx';
import { formatTime } from '../../../ui/time.ts';
import { usePastImports, useWrite } from '../queries.ts';
import { useSay } from '../said.ts';

const PAGE = 20;

function countsOf({ new: added, changed, attachments, settings = 0 }: PastImport): string {
  const counts = [
    added > 0 && plural(added, 'new result'),
    changed > 0 && plural(changed, 'changed result'),
    attachments > 0 && plural(attachments, 'attachment'),
    settings > 0 && plural(settings, 'setting'),
  ];
  return counts.filter(Boolean).join(', ') || 'No new result';
}

function Undo({ past, onClose }: { past: PastImport; onClose(): void }): ReactNode {
  const say = useSay();
  const undo = useWrite(
    () => request('DELETE', `/api/imports/${past.id}`).then(refreshJobs),
    () => {
      say(`Undid the import of ${sourcesInWords(past.sources)}.`);
      onClose();
    },
  );
  return (
    <Confirm
      title={`Undo the import of ${sourcesInWords(past.sources)}?`}
      description={`${countsOf(past)}. What it added is removed, and what it changed is put back.`}
      yes="Undo it"
      action={undo}
      onConfirm={undo.mutate}
      onClose={onClose}
    />
  );
}

function Runs({ past: { run_urls, runs } }: { past: PastImport }): ReactNode {
  const urls = run_urls.filter((url) => /^https?:\/\//i.test(url));
  if (urls.length === 0) return null;
  return (
    <p className="wrap-anywhere flex flex-wrap gap-x-2 text-muted text-xs leading-6">
      {runs === 1 ? 'Run' : 'Runs'}
      {urls.map((url) => (
        <OutsideLink key={url} url={url}>
          {/\/runs\/(\d+)/.exec(url)?.[1] ?? url}
        </OutsideLink>
      ))}
      {runs > urls.length && `and ${formatCount(runs - urls.length)} more`}
    </p>
  );
}

export function History(): ReactNode {
  const query = usePastImports();
  const [undoing, setUndoing] = useState<PastImport | null>(null);
  const [shown, setShown] = useState(PAGE);
  if (!query.data) return <Pending what="The imports" query={query} />;
  const { imports } = query.data;
  return (
    <Panel title="Imported so far" aside={imports.length > 0 && plural(imports.length, 'import')}>
      {imports.length === 0 && <Blank>Nothing yet. Each import will be listed here, and can be undone.</Blank>}
      <ul className="divide-y">
        {imports.slice(0, shown).map((past) => (
          <li key={past.id} className="flex flex-wrap items-center gap-x-6 gap-y-1 px-4 py-3">
            <div className="min-w-0 flex-1 basis-72">
              <p className="wrap-anywhere font-medium">{sourcesInWords(past.sources)}</p>
              <p className="wrap-anywhere text-muted text-xs leading-5">
                {formatTime(past.started_at)} · {past.id}
                {past.files > 0 && ` · ${plural(past.files, 'file')}`}
                {past.credits.length > 0 && ` · Credit: ${visible(past.credits.join('; '))}`}
              </p>
              <Runs past={past} />
            </div>
            <p className="text-[13px] tabular-nums max-sm:flex-1">{countsOf(past)}</p>
            <Button aria-label={`Undo import ${past.id}`} onClick={(): void => setUndoing(past)}>
              <Undo2 /> Undo
            </Button>
          </li>
        ))}
      </ul>
      {imports.length > shown && (
        <div className="border-t p-3 text-center">
          <Button onClick={(): void => setShown(shown + PAGE)}>Show older</Button>
        </div>
      )}
      {undoing && <Undo past={undoing} onClose={(): void => setUndoing(null)} />}
    </Panel>
  );
}
