// Where this machine's checkpoints go. Only its owner and its own ComfyUI have a say in that, and never a hub.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { EngineInfo } from '../../core/catalog.ts';
import { COMFYUI } from '../../core/image/defaults.ts';
import { tryAsk } from '../../engines/http/client.ts';
import { listAt } from '../../engines/http/json.ts';
import { isEngineHere } from '../../machine/engine-process.ts';
import { homePath } from '../../machine/home.ts';
import { hostOf, THIS_HOST } from '../../machine/hosts.ts';
import { isFolder } from '../../machine/paths.ts';
import { readInstalled } from '../../services/setup/installed.ts';
import type { ComfySettings } from '../config.ts';

const PATIENCE_MS = 3000;

export const SET_FOLDER = "Set comfyui.checkpoints_dir in the agent's file to the folder that ComfyUI reads.";

export interface Shelf {
  /** Its last level may not exist yet. */
  folder: string;
  /** What the ComfyUIs on this host list. Null while none is running. */
  listed: string[] | null;
}

/** What is known of the machine. */
export interface Setting {
  settings: ComfySettings;
  engines(): Promise<EngineInfo[]>;
  keys: Record<string, string>;
}

/**
 * A ComfyUI says which folders it reads, but they are this machine's only if it is neither behind a tunnel nor in a
 * container. So its process must be here, and so must every checkpoint that it lists.
 */
async function folderOf({ address, models }: EngineInfo, keys: Setting['keys']): Promise<string | null> {
  if (!(await isEngineHere(address, COMFYUI))) return null;
  const endpoint = { address, apiKey: keys[address] ?? null, timeoutMs: PATIENCE_MS };
  const reply = await tryAsk(endpoint, '/internal/folder_paths', new AbortController().signal);
  const folders = (listAt(reply, 'checkpoints') ?? []).filter(
    (path): path is string => typeof path === 'string' && isAbsolute(path) && isFolder(path),
  );
  if (!models.every(({ name }) => folders.some((folder) => existsSync(join(folder, name))))) return null;
  return folders.find((path) => basename(path) === 'checkpoints' && basename(dirname(path)) === 'models') ?? null;
}

/** Null on a machine with no ComfyUI. */
export async function findShelf({ settings, engines, keys }: Setting): Promise<Shelf | { problem: string } | null> {
  const all = (await engines()).filter(({ kind }) => kind === COMFYUI);
  const running: EngineInfo[] = [];
  for (const one of all) if (one.problem === null && (await hostOf(one.address)) === THIS_HOST) running.push(one);
  const listed = running.length > 0 ? running.flatMap(({ models }) => models.map(({ name }) => name)) : null;
  const install = settings.installDir ?? readInstalled(homePath()).comfyui?.dir;
  const named = settings.checkpointsDir ?? (install && join(install, 'models', 'checkpoints'));
  if (named) {
    // Making the folders above it would fill the wrong disk, where the right one is not mounted.
    if (isFolder(existsSync(named) ? named : dirname(named))) return { folder: named, listed };
    return { problem: `There is no folder ${named}. ${SET_FOLDER}` };
  }
  for (const engine of running) {
    const folder = await folderOf(engine, keys);
    if (folder) return { folder, listed: engine.models.map(({ name }) => name) };
  }
  return all[0]
    ? { problem: `The folder of the ComfyUI at ${all[0].address} was not found here. ${SET_FOLDER}` }
    : null;
}
