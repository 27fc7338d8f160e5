import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hubCopyWords } from '../../../../core/fleet/checkpoint-words.ts';
import type { CheckpointRow } from '../../../../core/fleet/checkpoints.ts';
import { formatBytes } from '../../../../core/format.ts';
import { visible } from '../../../../core/text.ts';
import { Button } from '../../../ui/button.tsx';
import { Confirm } from '../../../ui/confirm.tsx';
import { useDropCheckpoint } from './data.ts';

type How = 'remove' | 'free';

function DropDialog({ how, row, onClose }: { how: How; row: CheckpointRow; onClose(): void }): ReactNode {
  const drop = useDropCheckpoint(how);
  const name = visible(row.filename);
  const words = {
    remove: {
      title: `Remove ${name} from the list?`,
      description: 'Its address is forgotten, and any copy on the hub is deleted. The machines keep their files.',
      yes: 'Remove',
    },
    free: {
      title: `Delete the hub's copy of ${name}?`,
      description: 'The machines keep their files. The hub downloads it again when another needs it.',
    },
  }[how];
  return (
    <Confirm
      {...words}
      action={drop}
      onConfirm={(): void => drop.mutate(row.id, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}

/** What a checkpoint is, and what the hub has of it. */
export function Heading({ row }: { row: CheckpointRow }): ReactNode {
  const [asking, setAsking] = useState<How | null>(null);
  const { filename, label, host, sha256, size_bytes, hub } = row;
  const facts = [label, size_bytes !== null && formatBytes(size_bytes), host];
  return (
    <div className="flex items-start gap-2">
      <div className="wrap-anywhere min-w-0 flex-1 text-muted text-xs">
        <p className="font-medium text-ink text-sm">{visible(filename)}</p>
        <p>{visible(facts.filter(Boolean).join(' · '))}</p>
        <p title={sha256 ?? undefined}>{sha256 ? `SHA-256 ${sha256.slice(0, 12)}` : 'No SHA-256 yet'}</p>
        {hub.state !== 'none' && (
          <p>
            On the hub: {hubCopyWords(row)} ·{' '}
            <button
              type="button"
              aria-label={visible(`Free the hub's copy of ${filename}`)}
              className="action min-h-6 min-w-6 font-medium"
              onClick={(): void => setAsking('free')}
            >
              Free
            </button>
          </p>
        )}
      </div>
      <Button
        look="icon"
        title="Remove"
        aria-label={visible(`Remove ${filename}`)}
        onClick={(): void => setAsking('remove')}
      >
        <Trash2 />
      </Button>
      {asking && <DropDialog how={asking} row={row} onClose={(): void => setAsking(null)} />}
    </div>
  );
}
