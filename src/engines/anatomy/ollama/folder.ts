// A pulled model, read from Ollama's models folder when no Ollama is running.
import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Anatomy } from '../../../core/fit/anatomy.ts';
import { type OllamaName, shortName } from '../../../core/ollama-name.ts';
import { piecesOf, sizeOf } from '../../gguf/files.ts';
import { readJson } from '../repository.ts';
import { MAX_MANIFEST_BYTES, manifestAnatomy } from './manifest.ts';

/** The last is where Ollama's Linux service keeps them. */
function modelsFolders(): string[] {
  const chosen = process.env.OLLAMA_MODELS?.trim().replace(/^["']|["']$/g, '');
  return chosen ? [chosen] : [join(homedir(), '.ollama', 'models'), '/usr/share/ollama/.ollama/models'];
}

/** Ollama ignores the case of names. */
function findManifest(folder: string, { host, namespace, model, tag }: OllamaName): string | null {
  let path = join(folder, 'manifests');
  try {
    for (const part of [host, namespace, model, tag]) {
      path = join(path, readdirSync(path).find((entry) => entry.toLowerCase() === part.toLowerCase()) ?? part);
    }
  } catch {
    return null;
  }
  return sizeOf(path) === null ? null : path;
}

/** Null when it has not been pulled. */
export async function readPulledAnatomy(name: OllamaName, signal: AbortSignal): Promise<Anatomy | null> {
  for (const folder of modelsFolders()) {
    const path = findManifest(folder, name);
    if (path === null) continue;
    const manifest = await readJson(piecesOf(path, signal), `The manifest of ${shortName(name)}`, MAX_MANIFEST_BYTES);
    return manifestAnatomy(shortName(name), manifest, ({ digest }) =>
      piecesOf(join(folder, 'blobs', digest.replace(':', '-')), signal),
    );
  }
  return null;
}
