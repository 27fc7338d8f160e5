import { useMutation } from '@tanstack/react-query';
import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportJob } from '../../../core/data/imports.ts';
import { listSome, visible } from '../../../core/text.ts';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';
import { cancelJob } from './jobs.ts';

export const sourcesInWords = (sources: readonly string[]): string =>
  visible(
    listSome(
      sources.map((source) => (/^inferencex$/i.test(source) ? 'InferenceX' : source)),
      3,
    ),
  );

interface Props {
  title: string;
  /** It changes too often to be announced. */
  detail: string;
  isCancelling?: boolean;
  onCancel(): void;
}

export function Underway({ title, detail, isCancelling, onCancel }: Props): ReactNode {
  return (
    <div className="flex items-center gap-3 text-left">
      <LoaderCircle className="size-4 shrink-0 text-link motion-safe:animate-spin" />
      <div className="min-w-0 flex-1">
        <p role="status" className="truncate font-medium">
          {title}
        </p>
        <p className="truncate text-muted text-xs tabular-nums">{visible(detail)}</p>
      </div>
      <Button disabled={isCancelling} onClick={onCancel}>
        Cancel
      </Button>
    </div>
  );
}

export function JobProgress({ job }: { job: ImportJob }): ReactNode {
  const cancel = useMutation({ mutationFn: () => cancelJob(job.id) });
  const isCancelling = cancel.isPending || cancel.isSuccess;
  return (
    <div className="w-full min-w-0 space-y-2">
      <Underway
        title={`Importing ${sourcesInWords(job.sources)}`}
        detail={isCancelling ? 'Stopping' : job.progress}
        isCancelling={isCancelling}
        onCancel={cancel.mutate}
      />
      <Problem error={cancel.error} />
    </div>
  );
}
