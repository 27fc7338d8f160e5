import { formatBytes, formatCount, plural } from '../../core/format.ts';
import { listAll, oneLine } from '../../core/text.ts';
import type { Copied } from '../../services/db/copy.ts';
import { FORMAT } from '../../store/formats.ts';
import type { Location } from '../../store/location.ts';
import type { Backup } from '../../store/upkeep/backup.ts';
import type { Checked } from '../../store/upkeep/check.ts';
import type { Status, TableStatus } from '../../store/upkeep/status.ts';
import { figure, table, text } from '../table.ts';
import { paint } from '../terminal.ts';

export const DATABASES = { sqlite: 'SQLite', postgres: 'PostgreSQL' };

const COLUMNS = [
  text<TableStatus>('Table', ({ name }) => name),
  figure<TableStatus>('Rows', ({ rows }) => formatCount(rows)),
  figure<TableStatus>('Size', ({ bytes }) => (bytes === null ? '' : formatBytes(bytes))),
];

const safe = (line: string): string => oneLine(line, 2000);

/** Never wrapped, so that a path can be copied. */
const fact = (label: string, value: string): string => `${paint('dim', label.padEnd(10))}${safe(value)}`;

const total = (rows: Record<string, number>): number => Object.values(rows).reduce((sum, count) => sum + count, 0);

function contents({ rows, logs }: Pick<Backup, 'rows' | 'logs'>): string {
  const extras = Object.entries({ picture: rows.pictures, attachment: rows.attachments, 'plan log': logs });
  return listAll([
    plural(rows.runs ?? 0, 'run'),
    plural(rows.results ?? 0, 'result'),
    ...extras.flatMap(([noun, count]) => (count ? plural(count, noun) : [])),
  ]);
}

function formatLine({ state, format, latest_format, pending, unknown }: Status): string {
  if (state === 'absent') return 'none: there is no store yet, and the first command to need it makes it';
  if (state === 'current') return `${format}, the latest`;
  if (state === 'newer') return `${format}, from a newer Pitwall (${unknown.join(', ')}). Update Pitwall to use it`;
  return `${format} of ${latest_format}. The next command to use it backs it up, and applies ${pending.join(', ')}`;
}

export function statusLines(status: Status): string[] {
  const { kind, version, location, bytes, backups, backups_folder } = status;
  const kept = formatBytes(backups.reduce((sum, backup) => sum + backup.bytes, 0));
  const filled = status.tables.filter(({ rows }) => rows > 0);
  return [
    fact('Store', location),
    fact('Database', [DATABASES[kind], version].filter(Boolean).join(' ')),
    fact('Format', formatLine(status)),
    ...(bytes === null ? [] : [fact('Size', formatBytes(bytes))]),
    ...(backups.length > 0
      ? [fact('Backups', `${backups.length} made automatically, ${kept}, in ${backups_folder}`)]
      : []),
    ...(filled.length > 0 ? ['', ...table(COLUMNS, filled)] : []),
  ];
}

export function checkLines(location: string, { rows, problems }: Checked): string[] {
  if (problems.length === 0)
    return [`${paint('green', 'No problems found')} in ${safe(location)}: ${plural(total(rows), 'row')} read.`];
  return [
    ...problems.map(({ code, message }) => `${paint('red', code)}: ${safe(message)}`),
    '',
    `${plural(problems.length, 'problem')} in ${safe(location)}.`,
    ...new Set(problems.map(({ remedy }) => remedy)),
  ];
}

export const backupLines = (backup: Backup): string[] => [
  safe(`Backed up ${contents(backup)} to ${backup.file} (${formatBytes(backup.bytes)}).`),
];

function loadedLines(verb: string, copied: Copied): string[] {
  const { to, rows, format, replaced } = copied;
  return [
    `${verb} ${contents(copied)} to ${to}.`,
    `Verified ${plural(total(rows), 'row')}, value by value${format < FORMAT ? `, after migrating them from format ${format}` : ''}.`,
    ...(replaced ? [`What it held before is in ${replaced}.`] : []),
  ].map(safe);
}

export function restoreLines(restored: Copied): string[] {
  const tokens =
    'Tokens are as they were in the backup. Look in `pitwall token list` for any that you have revoked since.';
  return [...loadedLines('Restored', restored), ...(restored.rows.tokens ? [tokens] : [])];
}

export function copyLines(copied: Copied, kind: Location['kind']): string[] {
  const use =
    kind === 'postgres'
      ? 'Pitwall uses it while DATABASE_URL is set to that address.'
      : "Pitwall uses it as a data folder's pitwall.db, while no DATABASE_URL is set.";
  return [...loadedLines('Copied', copied), `The source is unchanged. ${use}`];
}
