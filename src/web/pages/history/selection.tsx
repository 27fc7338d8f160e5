import { Download, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { plural } from '../../../core/format.ts';
import type { AnyRun } from '../../../core/run.ts';
import { queryString } from '../../data/http.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { Button, buttonStyle } from '../../ui/button.tsx';
import { DeleteDialog } from './delete-dialog.tsx';

interface Props {
  /** The page's runs that have ended. */
  offered: AnyRun[];
  chosen: AnyRun[];
  onChoose(ids: string[]): void;
}

export function SelectionBar({ offered, chosen, onChoose }: Props): ReactNode {
  const all = useRef<HTMLInputElement>(null);
  const [deleting, setDeleting] = useState(false);
  const admin = useIsAdmin();
  const runs = chosen.map(({ id }) => id).join(',');
  const isAll = chosen.length > 0 && chosen.length === offered.length;
  return (
    <div className="flex min-h-12 flex-wrap items-center gap-2 border-b px-4 py-2">
      <label className="mr-auto flex items-center gap-4 text-[13px] text-muted">
        <input
          ref={(box): void => {
            all.current = box;
            if (box) box.indeterminate = chosen.length > 0 && !isAll;
          }}
          type="checkbox"
          aria-label="Select every run on this page"
          className="size-4"
          checked={isAll}
          onChange={(): void => onChoose(isAll ? [] : offered.map(({ id }) => id))}
        />
        <span role="status">{chosen.length > 0 ? `${plural(chosen.length, 'run')} selected` : 'Select'}</span>
      </label>
      {chosen.length > 0 && (
        <div className="flex gap-2">
          {['json', 'csv'].map((format) => (
            <a key={format} href={`/api/export${queryString({ runs, format })}`} download className={buttonStyle()}>
              <Download /> {format.toUpperCase()}
            </a>
          ))}
          {admin && (
            <Button look="danger" onClick={(): void => setDeleting(true)}>
              <Trash2 /> Delete…
            </Button>
          )}
        </div>
      )}
      {deleting && <DeleteDialog runs={chosen} opener={all} onClose={(): void => setDeleting(false)} />}
    </div>
  );
}
