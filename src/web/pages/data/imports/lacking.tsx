import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Gaps } from '../../../../core/data/imports.ts';
import { plural } from '../../../../core/format.ts';
import type { ImportReport } from '../../../../core/import-report.ts';
import { dismissJob, sent, startFetch } from '../../../dashboard/imports/jobs.ts';
import { Button } from '../../../ui/button.tsx';
import { Problem } from '../../../ui/states.tsx';
import { type Gap, GapField, readGaps } from './gaps.tsx';
import { startUpload } from './uploads.ts';

const LACKS: [missing: keyof ImportReport['missing'], gaps: Gap[], noun: string][] = [
  ['date', ['date'], 'date'],
  ['hardware', ['hardware_raw'], 'hardware'],
  ['gpus', ['gpus'], 'GPU count'],
  ['model', ['model_raw'], 'model'],
  ['lengths', ['isl', 'osl'], 'input or output length'],
];

/** Importing the same files again fills in the results that they gave the first time. */
export function Lacking({ jobId, missing }: { jobId: string; missing: ImportReport['missing'] }): ReactNode {
  const what = sent.get(jobId);
  const again = useMutation({
    async mutationFn(flags: Gaps) {
      if (Object.keys(flags).length === 0) throw new Error('Give at least one of these.');
      if (Array.isArray(what)) startUpload(what, flags);
      else if (what) await startFetch({ ...what, flags: { ...what.flags, ...flags } });
      await dismissJob(jobId);
    },
  });
  const lacks = LACKS.filter(([name]) => missing[name]);
  if (lacks.length === 0) return null;
  const words = lacks.map(([name, , noun]) => `No ${noun} is known for ${plural(missing[name] ?? 0, 'result')}.`);
  return (
    <form
      aria-label="What the files lack"
      className="space-y-3 px-4 py-3"
      onSubmit={(event): void => {
        event.preventDefault();
        again.mutate(readGaps(event.currentTarget));
      }}
    >
      <p className="text-[13px]">
        {words.join(' ')}{' '}
        <span className="text-muted">
          {what
            ? 'What you give goes to every result that lacks it.'
            : 'Fill that in above, and import the files again.'}
        </span>
      </p>
      {what && (
        <div className="grid grid-cols-2 items-end gap-3 md:grid-cols-5 [&>button]:h-9 [&>button]:justify-self-start">
          {lacks.flatMap(([, gaps]) => gaps.map((gap) => <GapField key={gap} name={gap} />))}
          <Button type="submit" disabled={again.isPending}>
            Fill in
          </Button>
        </div>
      )}
      <Problem error={again.error} />
    </form>
  );
}
