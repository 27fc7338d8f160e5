import { formatCount, plural } from '../../core/format.ts';
import type { ImportReport, Rejection } from '../../core/import-report.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { isInteractive, paint } from '../terminal.ts';
import { wrap } from '../wrap.ts';
import { setupLines, setupSummary } from './import-setup.ts';

/** Lines of each list. `--json` has the rest. */
const SHOWN = { rejected: 100, skipped: 10, notes: 20, commands: 30 };

const MISSING = { model: 'model', hardware: 'hardware', gpus: 'GPU count', date: 'date' };

const item = (text: string): string => `  ${wrap(oneLine(text, 1500), '    ')}`;

function section(title: string, lines: string[], limit: number, count = lines.length): string[] {
  if (count === 0) return [];
  const more = count > limit ? [`  and ${formatCount(count - limit)} more, which --json lists.`] : [];
  return [title, ...lines.slice(0, limit).map(item), ...more, ''];
}

const placeOf = ({ file, row }: Rejection): string => (row === null ? file : `${file}, row ${formatCount(row)}`);

function unregistered({ unregistered: names, commands }: ImportReport, isOnHub: boolean): string[] {
  const lists = Object.entries(names).flatMap(([field, some]) =>
    some.length > 0 ? [item(`${field}: ${listSome(some)}`)] : [],
  );
  if (lists.length === 0) return [];
  return [
    paint('yellow', 'Not in the registry'),
    ...lists,
    wrap(
      `Their results are kept, and take their names as soon as these are added${isOnHub ? ', with the same --hub or PITWALL_HUB' : ''}:`,
    ),
    // Never wrapped, so that each can be pasted.
    ...commands.slice(0, SHOWN.commands).map((command) => `  ${paint('cyan', oneLine(command, 1500))}`),
    wrap('`pitwall add --from SOURCE` proposes them all at once, and `pitwall registry unknown` lists them again.'),
    '',
  ];
}

function notesOf({ notes, missing, unknown_metrics, conflicting }: ImportReport): string[] {
  const lacks = Object.entries(MISSING).flatMap(([flag, noun]) => {
    const count = missing[flag as keyof typeof MISSING];
    return count
      ? [`No ${noun} is known for ${plural(count, 'result')}. Import their files again with --${flag} to give it.`]
      : [];
  });
  return [
    ...(conflicting > 0
      ? [`${plural(conflicting, 'result')} disagreed with another of the same run and configuration. Both are kept.`]
      : []),
    ...(unknown_metrics.length > 0
      ? [`Metrics that Pitwall does not know are kept as they came: ${listSome(unknown_metrics, 20)}.`]
      : []),
    ...lacks,
    ...(missing.lengths
      ? [
          `No lengths are known for ${plural(missing.lengths, 'result')}, and charts go by lengths. ` +
            'If they were fixed, import their files again with --isl and --osl.',
        ]
      : []),
    ...notes,
  ];
}

function verdict(report: ImportReport, isOnHub: boolean): string[] {
  const { filled, superseded, attachments, rejected_count, import_id, files } = report;
  // A script that reads these would take 2,264 for 264.
  const count: (amount: number) => string = isInteractive(process.stdout) ? formatCount : String;
  const ofThose = [
    filled && `${count(filled)} filled in`,
    superseded && `${count(superseded)} replaced by a later attempt`,
  ].filter(Boolean);
  const counts = `${count(report.new)} new, ${count(report.duplicate)} duplicate${ofThose.length > 0 ? ` (${ofThose.join(', ')})` : ''}`;
  const details = [
    `From ${plural(files, 'file')}.`,
    report.setup && setupSummary(report.setup, report.dry_run),
    attachments.new + attachments.duplicate > 0 &&
      `Attachments: ${count(attachments.new)} added, ${count(attachments.duplicate)} known.`,
    report.dry_run && 'This was a dry run, and nothing was written.',
    import_id && `\`pitwall imports undo ${import_id}\` takes it back${isOnHub ? ", on the hub's machine" : ''}.`,
  ];
  return [
    paint('bold', `${counts}${rejected_count > 0 ? `, ${count(rejected_count)} rejected` : ''}`),
    paint('dim', wrap(details.filter(Boolean).join(' '))),
  ];
}

/** What needs attention, then the counts. */
export function importReport(report: ImportReport, isOnHub: boolean): string[] {
  const { skipped, rejected, rejected_count } = report;
  return [
    ...section(
      paint('dim', 'Skipped'),
      skipped.map(({ file, reason }) => `${file}: ${reason}`),
      SHOWN.skipped,
    ),
    ...(report.setup ? setupLines(report.setup) : []),
    ...section('Notes', notesOf(report), SHOWN.notes),
    ...unregistered(report, isOnHub),
    ...section(
      paint('red', 'Rejected'),
      rejected.map((one) => `${placeOf(one)}: ${one.reason}`),
      SHOWN.rejected,
      rejected_count,
    ),
    ...verdict(report, isOnHub),
  ];
}
