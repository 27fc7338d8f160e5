import { type Command, Option } from 'commander';
import { REQUEST_HEADER, requestLine } from '../../core/csv.ts';
import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import { prunedNotice } from '../../core/pruned.ts';
import type { AnyRun } from '../../core/run.ts';
import { isTimedKind } from '../../core/run-spec.ts';
import { listSome, visible } from '../../core/text.ts';
import { keptRequests, withPruned } from '../../services/retention/kept.ts';
import { deleteRuns } from '../../services/runs/chosen-runs.ts';
import { exportRun, runCsv } from '../../services/runs/export-run.ts';
import { findAttachment, summaryOfRun } from '../../services/runs/imported-runs.ts';
import { listEveryRun } from '../../services/runs/list-runs.ts';
import { runDetail } from '../../services/runs/read-runs.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { findAnyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { note, print, printJson, write } from '../terminal.ts';
import { importedRunReport } from '../views/imported-run.ts';
import { runsCsv, runsTable } from '../views/run-list.ts';
import { storedRunReport } from '../views/stored-run.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Options {
  csv?: boolean;
  json?: boolean;
  requests?: boolean;
  attachment?: string;
}

async function list(store: Store, { json, csv }: Options): Promise<void> {
  const runs = await listEveryRun(store);
  if (json)
    return printJson({
      runs: runs.map(({ run, imported, counts }) => (imported ? { ...run, imported, counts } : run)),
    });
  if (csv) return write(runsCsv(runs));
  if (runs.length === 0)
    return note('No runs yet. `pitwall race`, `sweep`, `compute`, `image` and `import` make them.');
  return print(runsTable(runs));
}

async function showAttachment(store: Store, run: AnyRun, name: string, { json }: Options): Promise<void> {
  const attachment = await findAttachment(store, run, name);
  const { data } = attachment;
  if (json) return printJson({ attachment });
  return typeof data === 'string' ? print([visible(data).replace(/\n$/, '')]) : printJson(data);
}

async function show(store: Store, id: string, options: Options): Promise<void> {
  const { json, csv, requests, attachment } = options;
  if (requests && !csv && !json) throw new PitwallError('usage', '--requests goes with --csv. --json always has them.');
  const run = await withPruned(store, await findAnyRun(store, id));
  if (attachment !== undefined) return showAttachment(store, run, attachment, options);
  // These have no requests, and their own CSV has a row for each repeat or image.
  if (requests && csv && !isTimedKind(run.kind)) {
    if (run.pruned_at) throw new PitwallError('not_found', `${prunedNotice(run.pruned_at)} --csv alone prints them.`);
    await write(REQUEST_HEADER);
    const results = await resultsOfRuns(store, run.spec ? [run.id] : []);
    for await (const record of keptRequests(store, run, results)) await write(requestLine(record));
  } else if (json || csv) {
    for await (const piece of (json ? exportRun : runCsv)(store, run)) await write(piece);
  } else {
    await print(
      run.spec ? storedRunReport(await runDetail(store, run.id)) : importedRunReport(await summaryOfRun(store, run)),
    );
  }
}

async function remove(store: Store, ids: string[], { json }: Options): Promise<void> {
  const { deleted, imported } = await deleteRuns(store, ids);
  await (json ? printJson({ deleted }) : print([`Deleted ${plural(deleted.length, 'run')}.`]));
  if (imported.length === 0) return;
  note(`Catch-ups will leave out ${listSome(imported, 3)}. To have a run again, import it by its own address or file.`);
}

export function define(command: Command): void {
  const options = (): Options => command.opts();
  command
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .option('--requests', 'with show and --csv: a row for each request')
    .addOption(
      new Option('--attachment <name>', 'with show: print a log, changelog or the like').conflicts(['csv', 'requests']),
    )
    .configureHelp({ showGlobalOptions: true })
    .enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('list runs, measured and imported, newest first (the default)')
    .action(() => withStoreBriefly((store) => list(store, options())));
  command
    .command('show <id>')
    .description('show a run; the start of its id is enough')
    .action((id: string) => withStoreBriefly((store) => show(store, id, options())));
  command
    .command('delete <id...>')
    .description('delete runs with their results and attachments')
    .action((ids: string[]) => withStoreBriefly((store) => remove(store, ids, options())));
}
