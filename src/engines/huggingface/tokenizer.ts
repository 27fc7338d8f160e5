// A model's tokenizer.json: from a path, from Hugging Face's own cache, or downloaded once.
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { formatBytes } from '../../core/format.ts';
import { oneLine } from '../../core/text.ts';
import { ensureFolder, homePath, writeError } from '../../machine/home.ts';
import { replaceFile } from '../../machine/whole-file.ts';
import { withDeadline } from '../deadline.ts';
import { isOffline, snapshotOf } from './local.ts';
import { isRepoName } from './reference.ts';

const FILE = 'tokenizer.json';
/** The largest in use are about a quarter of this. */
const MAX_BYTES = 128 * 2 ** 20;
const NAMED_STALL_MS = 60_000;
/** Nobody asked for a guessed tokenizer, so a run does not wait long for one. */
const GUESSED = { stallMs: 3000, totalMs: 20_000 };

export interface Tokenizer {
  /** `withMarks` adds what the tokenizer itself puts around a prompt, such as a token for its start. */
  count(text: string, withMarks: boolean): number;
}

function notATokenizer(source: string, why: string): PitwallError {
  return new PitwallError(
    'usage',
    `${source} is not a tokenizer that Pitwall can read (${why}). Name a ${FILE}, or a folder or Hugging Face repository that has one.`,
  );
}

async function parse(bytes: Uint8Array, source: string): Promise<Tokenizer> {
  const library = await import('@huggingface/tokenizers');
  try {
    // tokenizer_config.json is left out: the servers' own tokenizers take their rules from this file alone.
    const tokenizer = new library.Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
    const count = (text: string, withMarks: boolean): number =>
      tokenizer.encode(text, { add_special_tokens: withMarks }).ids.length;
    count('a trial', true);
    return { count };
  } catch (error) {
    throw notATokenizer(source, oneLine(messageOf(error), 120));
  }
}

async function fromFile(path: string): Promise<Tokenizer> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw notATokenizer(path, 'there is no such file');
  if (stats.size > MAX_BYTES) throw notATokenizer(path, `it is over ${formatBytes(MAX_BYTES)}`);
  const bytes = await readFile(path).catch((error: unknown) => Promise.reject(notATokenizer(path, messageOf(error))));
  return parse(bytes, path);
}

async function download(repo: string, signal: AbortSignal, stallMs: number): Promise<Buffer> {
  if (isOffline()) {
    throw new PitwallError(
      'download',
      `The tokenizer of ${repo} is not on this machine, and HF_HUB_OFFLINE is set. Unset it, or give the path of a ${FILE}.`,
    );
  }
  const { Hub } = await import('./hub.ts');
  const hub = new Hub(repo, signal, stallMs);
  try {
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of (await hub.file(FILE, 0)).body) {
      size += chunk.length;
      if (size > MAX_BYTES) throw notATokenizer(`${repo}'s ${FILE}`, `it is over ${formatBytes(MAX_BYTES)}`);
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  } catch (error) {
    throw error instanceof PitwallError ? error : hub.fail(error);
  } finally {
    await hub.close();
  }
}

function keep(bytes: Buffer, path: string): void {
  ensureFolder(dirname(path));
  try {
    replaceFile(path, bytes);
  } catch (error) {
    throw writeError(error, path);
  }
}

async function fromRepo(repo: string, signal: AbortSignal, stallMs: number): Promise<Tokenizer> {
  const kept = join(homePath(), 'tokenizers', repo.toLowerCase(), FILE);
  const snapshot = await snapshotOf(repo);
  for (const path of [snapshot && join(snapshot, FILE), kept]) {
    // A damaged copy is passed over, and ours is then replaced.
    const tokenizer = path !== null && existsSync(path) ? await fromFile(path).catch(() => null) : null;
    if (tokenizer) return tokenizer;
  }
  const bytes = await download(repo, signal, stallMs);
  const tokenizer = await parse(bytes, `${repo}'s ${FILE}`);
  keep(bytes, kept);
  return tokenizer;
}

/** One that the user named: a file, a folder, or else a repository. */
export async function loadTokenizer(name: string, signal: AbortSignal): Promise<Tokenizer> {
  if (existsSync(name)) return fromFile(statSync(name).isDirectory() ? join(name, FILE) : name);
  const repo = name.replace(/^hf:/i, '');
  if (!isRepoName(repo) || /\.json$/i.test(repo)) throw notATokenizer(name, 'there is no such file or folder');
  return fromRepo(repo, signal, NAMED_STALL_MS).catch((error: unknown) => {
    if (!(error instanceof PitwallError) || error.code === 'usage') throw error;
    throw new PitwallError(error.code, `Cannot load the tokenizer ${name}. ${error.message}`);
  });
}

/** That of a served model whose name looks like a repository's. Null when it cannot be had. */
export async function findTokenizer(model: string, signal: AbortSignal): Promise<Tokenizer | null> {
  if (!model.includes('/') || !isRepoName(model) || /\.gguf$/i.test(model)) return null;
  const late = (): Error => new Error('The download took too long.');
  return withDeadline(signal, GUESSED.totalMs, late, (limited) => fromRepo(model, limited, GUESSED.stallMs)).catch(
    () => {
      signal.throwIfAborted();
      return null;
    },
  );
}
