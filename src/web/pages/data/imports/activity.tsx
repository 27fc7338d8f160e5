// Uploads and imports that are under way, and the reports of the last few.
import { useMutation } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { CircleAlert, CircleCheck, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ImportJob } from '../../../../core/data/imports.ts';
import { formatBytes } from '../../../../core/format.ts';
import { dismissJob, isRunning, useJobs } from '../../../dashboard/imports/jobs.ts';
import { JobProgress, sourcesInWords, Underway } from '../../../dashboard/imports/progress.tsx';
import { useCell } from '../../../data/cell.ts';
import { Button, buttonStyle } from '../../../ui/button.tsx';
import { Meter } from '../../../ui/meter.tsx';
import { PANEL } from '../../../ui/panel.tsx';
import { Problem } from '../../../ui/states.tsx';
import { Report } from './report.tsx';
import { type Upload, uploads } from './uploads.ts';

interface EndedProps {
  title: string;
  isGood?: boolean;
  hasNew?: boolean;
  error: unknown;
  onDismiss(): void;
  children?: ReactNode;
}

function Ended({ title, isGood, hasNew, error, onDismiss, children }: EndedProps): ReactNode {
  const Icon = isGood ? CircleCheck : CircleAlert;
  return (
    <article className={`${PANEL} divide-y`}>
      <div className="flex items-center gap-3 py-2 pr-2 pl-4">
        <Icon className={`size-4 shrink-0 ${isGood ? 'text-good' : 'text-warn'}`} />
        <h2 className="wrap-anywhere min-w-0 flex-1 font-semibold">{title}</h2>
        {hasNew && (
          <Link to="/explorer" className={buttonStyle()}>
            Explore
          </Link>
        )}
        <Button look="icon" aria-label={`Dismiss: ${title}`} onClick={onDismiss}>
          <X />
        </Button>
      </div>
      <div className="px-4 py-3 empty:hidden">
        <Problem error={error} />
      </div>
      {children}
    </article>
  );
}

function verdictOf({ status, report, sources }: ImportJob): string {
  const what = sourcesInWords(sources);
  if (status === 'cancelled') return `Stopped importing ${what}`;
  if (!report) return `Could not import ${what}`;
  const read = report.new + report.duplicate + report.attachments.new + report.attachments.duplicate;
  if (report.rejected_count > 0) return read > 0 ? `Imported part of ${what}` : `Could not import ${what}`;
  return report.import_id ? `Imported ${what}` : `Nothing new in ${what}`;
}

function Job({ job }: { job: ImportJob }): ReactNode {
  const dismiss = useMutation({ mutationFn: () => dismissJob(job.id) });
  const { report } = job;
  if (isRunning(job)) {
    return (
      <div className={`${PANEL} px-4 py-3`}>
        <JobProgress job={job} />
      </div>
    );
  }
  return (
    <Ended
      title={verdictOf(job)}
      isGood={job.status === 'done' && report?.rejected_count === 0}
      hasNew={Boolean(report?.new)}
      error={job.error ?? dismiss.error}
      onDismiss={dismiss.mutate}
    >
      {job.status === 'cancelled' && (
        <p className="px-4 py-3 text-[13px] text-muted">
          Files that were read whole are kept. Import it again for the rest.
        </p>
      )}
      {report && <Report jobId={job.id} report={report} />}
    </Ended>
  );
}

function Sending({ upload: { sources, sent, size, error, remove } }: { upload: Upload }): ReactNode {
  const what = sourcesInWords(sources);
  if (error) return <Ended title={`Could not send ${what}`} error={error} onDismiss={remove} />;
  const detail = `${formatBytes(sent)} of ${formatBytes(size)}. Keep this tab open until it is sent.`;
  return (
    <div className={`${PANEL} space-y-2 px-4 py-3`}>
      <Underway title={`Sending ${what}`} detail={detail} onCancel={remove} />
      <Meter fraction={sent / size} color="var(--color-accent)" />
    </div>
  );
}

export function Activity(): ReactNode {
  const jobs = useJobs().data?.jobs ?? [];
  const [latest] = jobs;
  return (
    <>
      <p role="status" className="sr-only">
        {latest && !isRunning(latest) && verdictOf(latest)}
      </p>
      {useCell(uploads).map((upload) => (
        <Sending key={upload.id} upload={upload} />
      ))}
      {jobs.map((job) => (
        <Job key={job.id} job={job} />
      ))}
    </>
  );
}
