import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import { oneLine } from '../../core/text.ts';
import { runsNamed } from '../../services/chosen-runs.ts';
import { exportRuns, nothingExported } from '../../services/export-run.ts';
import type { Store } from '../../store/schema.ts';
import { note, printJson, write } from '../terminal.ts';
import { toFile } from '../to-file.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Options {
  run?: string[];
  model?: string;
  hardware?: string;
  output?: string;
  requests: boolean;
  json?: boolean;
}

const REGISTRY = 'Your registry entries are not in it: they travel by `pitwall registry export`.';

async function exportStore(
  store: Store,
  { run, model, hardware, output = '-', requests, json }: Options,
): Promise<void> {
  const empty = Object.entries({ model, hardware, output }).find(([, value]) => value?.trim() === '');
  if (empty) throw new PitwallError('usage', `--${empty[0]} needs a value. Give one, or leave it out.`);
  const counts = nothingExported();
  const runs = run && (await runsNamed(store, run));
  const pieces = exportRuns(store, { runs, model, hardware, withoutRequests: !requests }, counts);
  if (output === '-') for await (const piece of pieces) await write(piece);
  else await toFile(output, pieces, 'export');

  const held = [plural(counts.results, 'result'), plural(counts.requests, 'request record')].join(', ');
  const where = output === '-' ? '' : ` to ${oneLine(output)}`;
  note(`Exported ${plural(counts.runs, 'run')}${where}, with ${held} and ${plural(counts.attachments, 'attachment')}.`);
  note(counts.runs + counts.attachments > 0 ? REGISTRY : 'Nothing matches. `pitwall runs` lists what is stored.');
  if (json && output !== '-') await printJson({ file: output, ...counts });
}

export function define(command: Command): void {
  command
    .option('--run <id...>', 'only these runs (default: all)')
    .option('--model <name>', "only this model's results, without attachments")
    .option('--hardware <name>', "only this hardware's results, without attachments")
    .option('-o, --output <file>', 'write it there, whole or not at all (default: standard output)')
    .option('--no-requests', "leave out each request's record, which holds its reply")
    .addHelpText('after', `\nIt is JSON, which \`pitwall import FILE\` reads.\n${REGISTRY}`)
    .action((options: Options) => withStoreBriefly((store) => exportStore(store, options)));
}
