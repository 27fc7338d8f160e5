// The models that have been downloaded: a folder each, with a record that is written last.
import { readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { homePath } from '../../machine/home.ts';
import { readJsonFile, writeJsonFile } from '../../machine/json-file.ts';
import { sizeOf } from '../gguf/files.ts';
import { isNamed } from './choose.ts';
import type { Reference } from './reference.ts';

const RECORD = 'model.json';

const recordSchema = z.object({
  repo: z.string(),
  label: z.string(),
  stem: z.string(),
  quant: z.string().nullable(),
  isDefault: z.boolean().describe("It is what the repository's name alone stands for"),
  files: z.array(z.object({ name: z.string(), size: z.number() })).min(1),
});

type ModelRecord = z.infer<typeof recordSchema>;

export type Downloaded = ModelRecord & { paths: string[] };

function root(): string {
  return join(homePath(), 'models', 'hf');
}

/** In lower case, since the hub ignores the case of names. */
export function folderOf(repo: string, label: string): string {
  return join(root(), repo.toLowerCase(), label.toLowerCase());
}

function foldersIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function readModel(folder: string): Downloaded[] {
  const record = readJsonFile(join(folder, RECORD), recordSchema);
  if (!record?.files.every(({ name, size }) => sizeOf(join(folder, name)) === size)) return [];
  return [{ ...record, paths: record.files.map(({ name }) => join(folder, name)) }];
}

/** Those whose files are all there. */
export function listDownloaded(): Downloaded[] {
  return foldersIn(root()).flatMap(foldersIn).flatMap(foldersIn).flatMap(readModel);
}

export function findDownloaded({ repo, wanted }: Reference): Downloaded | undefined {
  return listDownloaded().find(
    (model) =>
      model.repo.toLowerCase() === repo.toLowerCase() && (wanted === null ? model.isDefault : isNamed(model, wanted)),
  );
}

export function recordModel(record: ModelRecord): void {
  writeJsonFile(join(folderOf(record.repo, record.label), RECORD), record);
}

/** Removes a model's folder, or what its unfinished downloads have left. False when there was neither. */
export async function removeDownloaded({ repo, wanted }: Reference): Promise<boolean> {
  const isWanted = (folder: string): boolean =>
    wanted === null ? readModel(folder).length === 0 : basename(folder) === wanted.toLowerCase();
  // Found by listing, so that no name and no record can lead out of the models' folder.
  const folders = foldersIn(join(root(), repo.toLowerCase())).filter(isWanted);
  for (const folder of folders) await rm(folder, { recursive: true, force: true });
  return folders.length > 0;
}
