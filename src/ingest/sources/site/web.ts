// An address on the web: a site, or one file.
import { unescaped } from '../../../core/address.ts';
import { PitwallError } from '../../../core/errors.ts';
import { isObject } from '../../../core/json.ts';
import type { Found, SourceOptions } from '../../input.ts';
import { inferenceXSite, PUBLIC_SITE, shown, webAddress } from '../addresses.ts';
import { INFERENCEX_CREDIT } from '../artifacts.ts';
import type { Ask } from '../net/client.ts';
import { isRefusal, Refusal } from '../net/faults.ts';
import { type Remote, withRemote } from '../net/remote.ts';
import { readSite } from './site.ts';

const FILE = /\.(json|jsonl|ndjson|csv|tsv|txt|log|md|zip|gz)$|\/api\/v1\/./i;

/** A password in the address goes to that origin alone. */
function askFor(url: URL, { username, password }: URL): Ask {
  const pair = Buffer.from(`${unescaped(username)}:${unescaped(password)}`).toString('base64');
  return { url, authorization: username || password ? `Basic ${pair}` : undefined };
}

/** Whether there was a file at the address. */
async function* readFile(remote: Remote, url: URL, credit: string | undefined): AsyncGenerator<Found, boolean> {
  const isFile = FILE.test(url.pathname);
  remote.options.onProgress(`Downloading ${shown(url)}`);
  const download = await remote.download(askFor(url, url)).catch((error: unknown) => {
    if (isFile || !isRefusal(error, 401, 404)) throw error;
    return null;
  });
  if (download?.isPage && isFile) {
    throw new PitwallError(
      'bad_file',
      'It is a web page, not the file itself. Give the address of the raw file, or download it first.',
    );
  }
  if (download === null || download.isPage) return false;
  const path = url.pathname.split('/').filter(Boolean).slice(-2).map(unescaped);
  yield* remote.read(download, { name: shown(url), path, isNamed: true, credit });
  return true;
}

async function isHub(remote: Remote, url: URL): Promise<boolean> {
  try {
    const { value } = await remote.json(askFor(new URL('/api/openapi.json', url), url));
    return isObject(value) && isObject(value.info) && /pitwall/i.test(String(value.info.title));
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/** `typed` is null for `inferencex`. */
async function* readAddress(remote: Remote, typed: URL | null): AsyncGenerator<Found> {
  const url = typed ?? inferenceXSite();
  if (/^(www\.)?github\.com$/.test(url.hostname) && !/\/(download|raw|files|archive)\//.test(url.pathname)) {
    const remedy = "Give a run's address or a raw file's, or catch up with --repo OWNER/NAME --since DATE.";
    throw new PitwallError('usage', `It is a page of GitHub's, and neither a run nor a file. ${remedy}`);
  }
  const credit = typed === null || url.origin === PUBLIC_SITE ? INFERENCEX_CREDIT : undefined;
  const root = url.pathname.replace(/(\/api\/v1)?\/*$/, '/');
  const mayBeFile = typed !== null && root !== '/' && !/\/api\/v1\/*$/.test(url.pathname);
  if (mayBeFile && (yield* readFile(remote, url, credit))) return;
  // A site may live under a path, or the address may be of one of its pages.
  for (const base of new Set([root, '/'])) {
    const ask = (route: string): Ask => askFor(new URL(`${url.origin}${base}api/v1/${route}`), url);
    if (yield* readSite({ remote, ask, credit: credit ?? url.host })) return;
  }
  throw new PitwallError(
    'not_found',
    (await isHub(remote, url))
      ? 'It is a Pitwall hub that needs a sign-in. Run `pitwall export` there, and import the file.'
      : 'It is neither a file nor an InferenceX site that answers under /api/v1/. Check the address, and that it needs no sign-in.',
  );
}

export function findOnWeb(text: string, options: SourceOptions): AsyncIterable<Found> {
  const typed = webAddress(text);
  return withRemote(options, (remote) => readAddress(remote, typed), typed !== null);
}
