// A repository's files. A mirror may have no tree to list, or no API at all, and still serve them.
import { PitwallError } from '../../core/errors.ts';
import { discard } from '../download.ts';
import type { RepoFile } from '../huggingface/choose.ts';
import { type Hub, NoRoute } from '../huggingface/hub.ts';
import type { HubName } from './huggingface-name.ts';
import { readEach } from './repository.ts';

type Named = Awaited<ReturnType<Hub['siblings']>>[number];

const USUAL = ['config.json', 'model.safetensors.index.json', 'model.safetensors'];
const WANTED = /\.(gguf|safetensors|bin|index\.json)$|^config\.json$/i;
/** Each takes a request. */
const MOST_UNSIZED = 512;

/** Null for a file that is not there. Without a stated length, a description is read to its end in any case. */
async function sizeOf(hub: Hub, path: string): Promise<number | null> {
  try {
    const response = await hub.file(path, 0, 0);
    discard(response);
    const { statusCode, headers } = response;
    const size = statusCode === 206 ? /\/(\d+)$/.exec(`${headers['content-range']}`)?.[1] : headers['content-length'];
    return Number(size) || (path.endsWith('.json') ? Number.POSITIVE_INFINITY : null);
  } catch (error) {
    if (error instanceof PitwallError && error.code === 'not_found') return null;
    throw error;
  }
}

function usualFiles({ within, wanted }: HubName): Named[] {
  const own = [within, wanted].find((path) => path && /\.gguf$/i.test(path));
  return (own ? [own] : USUAL).map((path) => ({ path, size: null }));
}

export async function filesOf(hub: Hub, name: HubName): Promise<RepoFile[]> {
  try {
    return await hub.list();
  } catch (missing) {
    if (!(missing instanceof NoRoute)) throw missing;
    const named = await hub.siblings().catch((error: unknown) => {
      if (!(error instanceof NoRoute)) throw error;
      return usualFiles(name);
    });
    const wanted = named.filter(({ path }) => WANTED.test(path));
    if (wanted.filter(({ size }) => size === null).length > MOST_UNSIZED) throw missing;
    const sized = await readEach(wanted, async ({ path, size }) => ({ path, size: size ?? (await sizeOf(hub, path)) }));
    const files = sized.flatMap(({ path, size }) => (size === null ? [] : [{ path, size, sha256: null }]));
    if (files.length === 0) throw missing;
    return files;
  }
}
