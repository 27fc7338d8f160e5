import { Ban, Check, CircleAlert, CircleDot } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Result } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { visible } from '../../core/text.ts';
import { Pill } from '../ui/pill.tsx';

const STATUSES = {
  running: { word: 'Running', icon: CircleDot, tone: 'text-link' },
  ok: { word: 'Finished', icon: Check, tone: 'text-muted' },
  failed: { word: 'Failed', icon: CircleAlert, tone: 'text-bad' },
  cancelled: { word: 'Cancelled', icon: Ban, tone: 'text-muted' },
};

/** Of a run or of one result. */
export function Status({ status }: { status: Run['status'] }): ReactNode {
  const { word, ...look } = STATUSES[status];
  return <Pill {...look}>{word}</Pill>;
}

/** What a table shows for a result that did not end well. Null for one that did. */
export function whyNoFigures({ status, error }: Result): ReactNode {
  if (status === 'ok') return null;
  return (
    <div className="flex items-start gap-2.5">
      <Status status={status} />
      {status === 'failed' && error && (
        <span className="wrap-anywhere text-[13px] text-muted leading-6">{visible(error)}</span>
      )}
    </div>
  );
}
