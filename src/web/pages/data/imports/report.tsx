// What came of an import.
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatCount, plural } from '../../../../core/format.ts';
import type { ImportReport, SetupReport } from '../../../../core/import-report.ts';
import { listSome, visible } from '../../../../core/text.ts';
import { buttonStyle } from '../../../ui/button.tsx';
import { Prose } from '../../../ui/command.tsx';
import { Fold } from '../../../ui/fold.tsx';
import { Scroller } from '../../../ui/scroller.tsx';
import { Lacking } from './lacking.tsx';

type Line = [place: string, words: string];

function Lines({ label, lines, count = lines.length }: { label: string; lines: Line[]; count?: number }): ReactNode {
  return (
    <Scroller label={label} className="max-h-64 px-4 py-3">
      <ul className="space-y-2 text-[13px]">
        {[...new Map(lines.map((line) => [line.join('\n'), line]))].map(([key, [place, words]]) => (
          <li key={key} className="wrap-anywhere">
            {place && <span className="block font-medium">{visible(place)}</span>}
            <span className="text-muted">
              <Prose text={words} />
            </span>
          </li>
        ))}
        {count > lines.length && <li className="text-muted">And {formatCount(count - lines.length)} more.</li>}
      </ul>
    </Scroller>
  );
}

function setupLines({ machines, models, checkpoints, without_effect }: SetupReport): Line[] {
  return [
    ...machines.map((one): Line => [`Machine ${one.name}: ${one.status}`, [...one.warnings, one.next_step].join(' ')]),
    ...models.map(({ name, status }): Line => [`Required model ${name}: ${status}`, '']),
    ...checkpoints.map(({ filename, status }): Line => [`Checkpoint ${filename}: ${status}`, '']),
    ...without_effect.map(({ file, key, reason }): Line => [`${file}: ${key}`, reason]),
  ];
}

function notesOf({ notes, conflicting, unknown_metrics }: ImportReport): Line[] {
  const all = [
    conflicting > 0 &&
      `${plural(conflicting, 'result')} disagreed with another of the same run and configuration. Both are kept.`,
    unknown_metrics.length > 0 &&
      `Metrics that Pitwall does not know are kept as they came: ${listSome(unknown_metrics, 20)}.`,
    ...notes,
  ];
  return all.flatMap((words): Line[] => (words ? [['', words]] : []));
}

function Counts({ report }: { report: ImportReport }): ReactNode {
  const { filled, superseded, attachments } = report;
  const ofThose = [filled && `${formatCount(filled)} filled in`, superseded && `${formatCount(superseded)} replaced`];
  const counts: [name: string, count: number, note?: string][] = [
    ['New', report.new, `from ${plural(report.files, 'file')}`],
    ['Duplicate', report.duplicate, ofThose.filter(Boolean).join(', ')],
    ['Rejected', report.rejected_count],
    ['Attachments', attachments.new, attachments.duplicate > 0 ? `${formatCount(attachments.duplicate)} known` : ''],
  ];
  return (
    <dl className="grid grid-cols-2 gap-3 px-4 py-3 sm:grid-cols-4">
      {counts.map(([name, count, note]) => (
        <div key={name}>
          <dt className="text-muted text-xs">{name}</dt>
          <dd className={`font-semibold text-lg tabular-nums ${name === 'Rejected' && count > 0 ? 'text-bad' : ''}`}>
            {formatCount(count)} <span className="font-normal text-muted text-xs">{note}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Report({ jobId, report }: { jobId: string; report: ImportReport }): ReactNode {
  const { rejected, rejected_count, skipped, setup } = report;
  const unknown = Object.entries(report.unregistered).filter(([, some]) => some.length > 0);
  const folds: [string, Line[]][] = [
    ['Machines and models', setup ? setupLines(setup) : []],
    ['Notes', notesOf(report)],
    ['Skipped', skipped.map(({ file, reason }) => [file, reason])],
  ];
  return (
    <>
      <Counts report={report} />
      {rejected_count > 0 && (
        <Lines
          label={`Rejected, in import ${jobId.slice(0, 4)}`}
          lines={rejected.map(({ file, row, reason }) => [
            row === null ? file : `${file}, row ${formatCount(row)}`,
            reason,
          ])}
          count={rejected_count}
        />
      )}
      {unknown.length > 0 && (
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3 text-[13px]">
          <p className="wrap-anywhere min-w-0 flex-1 basis-64">
            Not in the registry: {visible(unknown.map(([field, some]) => `${field} ${listSome(some, 4)}`).join('; '))}.{' '}
            <span className="text-muted">Their results are kept.</span>
          </p>
          <Link to="/data" search={{ tab: 'inbox' }} className={buttonStyle()}>
            Review the names
          </Link>
        </div>
      )}
      <Lacking jobId={jobId} missing={report.missing} />
      {folds
        .filter(([, lines]) => lines.length > 0)
        .map(([name, lines]) => (
          <Fold key={name} summary={`${name} (${lines.length < 100 ? lines.length : 'the first 100'})`}>
            <Lines label={`${name}, in import ${jobId.slice(0, 4)}`} lines={lines} />
          </Fold>
        ))}
    </>
  );
}
