import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import { oneLine } from '../../core/text.ts';
import { runsNamed } from '../../services/runs/chosen-runs.ts';
import { exportPictures, type PictureFile } from '../../services/runs/export-pictures.ts';
import { type Exported, exportRuns, nothingExported, type Selection } from '../../services/runs/export-run.ts';
import type { Store } from '../../store/schema.ts';
import { interruption } from '../interrupt.ts';
import { note, printJson, write } from '../terminal.ts';
import { toFile } from '../to-file.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Options {
  run?: string[];
  model?: string;
  hardware?: string;
  output?: string;
  images?: string;
  requests: boolean;
  json?: boolean;
}

const REGISTRY = 'Your registry entries are not in it: they travel by `pitwall registry export`.';

async function writeJson(store: Store, selection: Selection, output: string): Promise<Exported> {
  const counts = nothingExported();
  const pieces = exportRuns(store, selection, counts);
  if (output === '-') for await (const piece of pieces) await write(piece);
  else await toFile(output, pieces, 'export');

  const images = counts.pictures ? [plural(counts.pictures, 'image')] : [];
  const held = [plural(counts.results, 'result'), plural(counts.requests, 'request record'), ...images].join(', ');
  const where = output === '-' ? '' : ` to ${oneLine(output)}`;
  note(`Exported ${plural(counts.runs, 'run')}${where}, with ${held} and ${plural(counts.attachments, 'attachment')}.`);
  if (counts.pruned)
    note(`The retention rule had removed the records and telemetry of ${plural(counts.pruned, 'run')}.`);
  note(counts.runs + counts.attachments > 0 ? REGISTRY : 'Nothing matches. `pitwall runs` lists what is stored.');
  return counts;
}

async function writeImages(store: Store, selection: Selection, folder: string): Promise<PictureFile[]> {
  const files = await exportPictures(store, selection, folder, interruption());
  note(
    files.length > 0
      ? `Wrote ${plural(files.length, 'image')} under ${oneLine(folder)}.`
      : 'No image matches. `pitwall image` makes them, and `pitwall runs` lists what is stored.',
  );
  return files;
}

async function exportStore(store: Store, options: Options): Promise<void> {
  const { run, model, hardware, images, output = images === undefined ? '-' : undefined, requests, json } = options;
  const empty = Object.entries({ model, hardware, output, images }).find(([, value]) => value?.trim() === '');
  if (empty) throw new PitwallError('usage', `--${empty[0]} needs a value. Give one, or leave it out.`);
  const selection = { runs: run && (await runsNamed(store, run)), model, hardware, withoutRequests: !requests };
  const document = output === undefined ? null : { file: output, ...(await writeJson(store, selection, output)) };
  const files = images === undefined ? null : { images: await writeImages(store, selection, images) };
  if (json && output !== '-') await printJson({ ...document, ...files });
}

export function define(command: Command): void {
  command
    .option('--run <id...>', 'only these runs (default: all)')
    .option('--model <name>', "only this model's results, without attachments")
    .option('--hardware <name>', "only this hardware's results, without attachments")
    .option('-o, --output <file>', 'write it there, whole or not at all (default: standard output)')
    .option('--images <folder>', "write image runs' images there as files; JSON is then written only with -o")
    .option('--no-requests', "leave each request's record, which holds its reply, and each image out of the JSON")
    .addHelpText('after', `\nIt is JSON, which \`pitwall import FILE\` reads.\n${REGISTRY}`)
    .action((options: Options) => withStoreBriefly((store) => exportStore(store, options)));
}
