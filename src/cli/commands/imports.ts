import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { formatCount, plural } from '../../core/format.ts';
import type { ImportRecord } from '../../core/import-report.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { listImports, undoImport } from '../../store/imports/imports.ts';
import { figure, table, text } from '../table.ts';
import { note, print, printJson } from '../terminal.ts';
import { withStore } from '../with-store.ts';

const COLUMNS = [
  text<ImportRecord>('Import', ({ id }) => id),
  text<ImportRecord>('Started (UTC)', ({ started_at }) => started_at.slice(0, 16).replace('T', ' ')),
  figure<ImportRecord>('New', (record) => formatCount(record.new)),
  figure<ImportRecord>('Changed', ({ changed }) => formatCount(changed)),
  figure<ImportRecord>('Attachments', ({ attachments }) => formatCount(attachments)),
  figure<ImportRecord>('Settings', ({ settings }) => (settings ? formatCount(settings) : '')),
  text<ImportRecord>('Sources', ({ sources }) => listSome(sources, 3)),
];

async function list(json: boolean): Promise<void> {
  const imports = await withStore(listImports);
  if (json) return printJson({ imports });
  if (imports.length === 0) return note('Nothing has been imported yet. `pitwall import --help` says what can be.');
  return print(table(COLUMNS, imports));
}

async function undo(id: string, json: boolean): Promise<void> {
  // The import that was last typed went to that hub, so another one would be undone here.
  if (id === 'last' && process.env.PITWALL_HUB) {
    const remedy = "Undo a hub's import on its own machine, or give the id of one that is here.";
    throw new PitwallError('usage', `With PITWALL_HUB set, \`last\` is not clear, so nothing was undone. ${remedy}`);
  }
  const undone = await withStore((store) => undoImport(store, id));
  if (json) return printJson({ undone });
  const added = `${plural(undone.new, 'result')} and ${plural(undone.attachments, 'attachment')}`;
  const changed = undone.changed > 0 ? `, and changed ${plural(undone.changed, 'result')}` : '';
  const settings = undone.settings
    ? ` It had also made ${plural(undone.settings, 'change')} to the machines and models.`
    : '';
  const kept = undone.kept ? [oneLine(`Kept, as they have been enrolled since: ${listSome(undone.kept)}.`)] : [];
  return print([`Undid import ${undone.id}, which had added ${added}${changed}.${settings}`, ...kept]);
}

export function define(command: Command): void {
  const json = (): boolean => command.opts().json === true;
  command.configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('list the imports that added or changed something, newest first (the default)')
    .action(() => list(json()));
  command
    .command('undo <id>')
    .description('remove what an import added and restore what it changed; `last` is the newest')
    .action((id: string) => undo(id, json()));
}
