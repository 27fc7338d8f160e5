import type { RunSeries } from '../../core/api.ts';
import type { AttachmentHead } from '../../core/attachment.ts';
import { ABSENT, formatCount, formatLengths, plural } from '../../core/format.ts';
import { listSome, oneLine } from '../../core/text.ts';
import type { RunSummary } from '../../services/runs/imported-runs.ts';
import { figure, table, text } from '../table.ts';
import { paint } from '../terminal.ts';

function users({ concurrency }: RunSeries): string {
  return concurrency ? [...new Set([concurrency.least, concurrency.most])].map(formatCount).join('–') : '';
}

const SERIES = [
  text<RunSeries>('Kind', ({ kind }) => kind),
  text<RunSeries>('Model', ({ model }) => model ?? ABSENT),
  text<RunSeries>('Hardware', ({ hardware }) => hardware ?? ABSENT),
  text<RunSeries>('Engine', ({ framework }) => framework ?? ABSENT),
  text<RunSeries>('Precision', ({ precision }) => precision ?? ABSENT),
  text<RunSeries>('Serving', ({ spec_method, disagg }) =>
    [spec_method !== 'none' && spec_method, disagg && 'disagg'].filter(Boolean).join(', '),
  ),
  text<RunSeries>('Machine', ({ machine }) => machine ?? ''),
  text<RunSeries>('Lengths', formatLengths),
  figure<RunSeries>('Users', users),
  figure<RunSeries>('Points', ({ ok }) => formatCount(ok)),
  figure<RunSeries>('Failed', ({ results, ok }) => (results > ok ? formatCount(results - ok) : '')),
];

const ATTACHMENTS = [
  text<AttachmentHead>('Attachment', ({ id }) => id),
  text<AttachmentHead>('Kind', ({ kind }) => kind),
  text<AttachmentHead>('Name', ({ name }) => name),
];

const distinct = (values: (string | null)[], limit: number): string =>
  listSome([...new Set(values.filter((value) => value !== null))], limit);

/** An artifact's name alone can fill a line, so one stands for all. */
function filesOf(sources: RunSummary['sources']): string {
  const [first, ...others] = new Set(sources.map(({ file }) => file));
  if (first === undefined) return '';
  const name = oneLine(first.split(/[\\/]/).at(-1) || first, 50);
  return others.length > 0
    ? `${name} and ${formatCount(others.length)} more, which --json lists`
    : oneLine(first.length > 70 ? name : first);
}

export function importedRunReport({ run, counts, sources, series, attachments }: RunSummary): string[] {
  const { url, attempt, conclusion, commit, branch } = run.origin;
  const facts = {
    Run: `${run.id}, imported, with ${plural(counts.results, 'result')} and ${plural(counts.attachments, 'attachment')}`,
    Label: run.label,
    Started: run.started_at ?? 'not known',
    Link:
      url ??
      distinct(
        sources.map((source) => source.url),
        3,
      ),
    Origin: [attempt && `attempt ${attempt}`, conclusion, branch, commit?.slice(0, 12)].filter(Boolean).join(', '),
    From: filesOf(sources),
    Format: distinct(
      sources.map(({ format }) => format),
      8,
    ),
    Method: distinct(
      series.map(({ method }) => method),
      8,
    ),
    Credit: distinct(
      sources.map(({ credit }) => credit),
      8,
    ),
  };
  const more = [
    series.length > 0 && `\`pitwall results --run ${run.id}\` gives the figures.`,
    attachments.length > 0 && `\`pitwall runs show ${run.id} --attachment NAME\` prints an attachment.`,
  ];
  return [
    ...Object.entries(facts).flatMap(([name, value]) =>
      value ? [`${paint('dim', name.padEnd(8))} ${oneLine(value)}`] : [],
    ),
    ...(series.length > 0 ? ['', ...table(SERIES, series)] : []),
    ...(attachments.length > 0 ? ['', ...table(ATTACHMENTS, attachments)] : []),
    '',
    ...more.filter((line) => line !== false),
  ];
}
