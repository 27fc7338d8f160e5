// A model that is named by a path on this machine: a GGUF, or a folder.
import { basename, dirname, join } from 'node:path';
import { PitwallError } from '../../core/errors.ts';
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { listSome } from '../../core/text.ts';
import { kindAt } from '../../machine/paths.ts';
import { piecesOf, sizeOf, startsAsGguf } from '../gguf/files.ts';
import { type RepoFile, variantsOf } from '../huggingface/choose.ts';
import { listFolder, readFileAnatomy } from './file.ts';
import { checkpointAnatomy, isCheckpoint } from './safetensors/checkpoint.ts';

/** No server or hub would name a model so, other than by its file. */
export function looksLikePath(name: string): boolean {
  return /^(\.{1,2}|~)([\\/]|$)|^\/|^[a-z]:[\\/]|\\|^[^:]*\.(gguf|safetensors)$/i.test(name);
}

/** A folder or a note that happens to share a model's name is not taken for it. */
export function holdsModel(path: string): boolean {
  if (kindAt(path) !== 'folder') return startsAsGguf(path);
  const files = listFolder(path);
  return isCheckpoint({ files }) || variantsOf(files).length > 0;
}

export async function readFolderAnatomy(folder: string, signal: AbortSignal, name: string = folder): Promise<Anatomy> {
  const files = listFolder(folder);
  const open = (file: RepoFile): AsyncIterable<Buffer> => piecesOf(join(folder, file.path), signal);
  if (isCheckpoint({ files })) return checkpointAnatomy({ name, files, open }, 'file');
  const models = variantsOf(files).map((variant) => variant.files[0]?.path as string);
  const [only = files.find(({ path }) => /\.gguf$/i.test(path))?.path] = models;
  if (only !== undefined && models.length <= 1) return readFileAnatomy(join(folder, only), signal);
  throw new PitwallError(
    'bad_model',
    only === undefined
      ? `${name} is a folder with no model in it. Name a GGUF file, or a folder with a config.json and safetensors.`
      : `${name} holds several models. Name one of ${listSome(models)}.`,
  );
}

export function readPathAnatomy(path: string, signal: AbortSignal): Promise<Anatomy> {
  if (kindAt(path) === 'folder') return readFolderAnatomy(path, signal);
  const ofCheckpoint = /^config\.json$|\.safetensors(\.index\.json)?$/.test(basename(path)) && sizeOf(path) !== null;
  return ofCheckpoint ? readFolderAnatomy(dirname(path), signal) : readFileAnatomy(path, signal);
}
