import { existsSync } from 'node:fs';
import { PitwallError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import type { Found, InputSource, SourceOptions } from '../input.ts';
import { bucketAddress, REPO, runAddress, shown, webAddress } from './addresses.ts';
import { findLocal } from './local.ts';
import { failed, failure } from './member.ts';
import { Scratch } from './scratch.ts';

/** A source whose code, with its network library, is loaded only when it is used. */
function lazy(matches: InputSource['matches'], load: () => Promise<InputSource['find']>): InputSource {
  return {
    matches,
    async *find(text: string, options: SourceOptions): AsyncGenerator<Found> {
      yield* (await load())(text, options);
    },
  };
}

const run = lazy(
  (text) => runAddress(text) !== null,
  async () => (await import('./github/run.ts')).findRun,
);

const REMOTE: InputSource[] = [
  run,
  lazy(
    (text) => bucketAddress(text) !== null,
    async () => (await import('./bucket/runs.ts')).findInBucket,
  ),
  lazy(
    (text) => /^inferencex$/i.test(text) || webAddress(text) !== null,
    async () => (await import('./site/web.ts')).findOnWeb,
  ),
];

/** A path that exists wins, and what is nothing else is a path that does not. */
function remoteOf(text: string): InputSource | undefined {
  return existsSync(text) ? undefined : REMOTE.find((source) => source.matches(text));
}

function usageFault(texts: readonly string[], { repo, since, workflow, branch }: SourceOptions): string | null {
  const remotes = texts.flatMap((text) => remoteOf(text) ?? []);
  if (repo !== undefined && !REPO.test(repo)) return '--repo takes OWNER/NAME, such as SemiAnalysisAI/InferenceX.';
  if ((workflow ?? branch) !== undefined && (repo === undefined || since === undefined)) {
    return `--${workflow === undefined ? 'branch' : 'workflow'} narrows a catch-up. Give --repo OWNER/NAME and --since DATE with it.`;
  }
  if (repo !== undefined && since === undefined && !remotes.includes(run)) {
    return "--repo needs --since DATE to catch up from that day, or a run's id.";
  }
  if (since !== undefined && repo === undefined && remotes.every((source) => source === run)) {
    return '--since applies to --repo, a bucket or a site. Name one of those, or leave it out.';
  }
  return null;
}

/** A source that fails does not stop the others. */
async function* guarded(name: string, found: AsyncIterable<Found>, signal: AbortSignal): AsyncGenerator<Found> {
  try {
    yield* found;
  } catch (error) {
    signal.throwIfAborted();
    yield failure(name, error);
  }
}

/** Every file of the sources that the user named, and of the runs that `options.repo` has had since a day. */
export async function* findInputs(texts: readonly string[], options: SourceOptions): AsyncGenerator<Found> {
  const fault = usageFault(texts, options);
  if (fault !== null) throw new PitwallError('usage', fault);
  const { repo, since, signal } = options;
  const paths: string[] = [];
  const remotes: [string, InputSource][] = [];
  for (const text of texts) {
    const source = remoteOf(text);
    const scheme = existsSync(text) ? undefined : /^[a-z][a-z\d+]+:\/\//i.exec(text)?.[0];
    if (source) remotes.push([text, source]);
    else if (scheme === undefined) paths.push(text);
    else
      yield failed(
        `${oneLine(scheme, 20)}…`,
        'It is not an http, https or gs address. Check it, or download it first.',
      );
  }
  const scratch = new Scratch();
  try {
    yield* findLocal(paths, { scratch, signal });
  } finally {
    scratch.remove();
  }
  for (const [text, source] of remotes) {
    const url = webAddress(text);
    yield* guarded(url ? shown(url) : text, source.find(text, options), signal);
  }
  if (repo !== undefined && since !== undefined) {
    const { catchUp } = await import('./github/catch-up.ts');
    yield* guarded(repo, catchUp(repo, since, options), signal);
  }
}

export const isRemote = (text: string): boolean => REMOTE.some((source) => source.matches(text));

/** For a hub, to which no text is a path, not even one that exists. */
export function findRemote(text: string, options: SourceOptions): AsyncIterable<Found> {
  const source = REMOTE.find((one) => one.matches(text));
  if (!source) throw new PitwallError('usage', 'A hub opens no path. Give an http, https or gs address.');
  const url = webAddress(text);
  return guarded(url ? shown(url) : text, source.find(text, options), options.signal);
}

async function namesOf(what: 'jobs' | 'artifacts', text: string, options: SourceOptions): Promise<string[]> {
  return remoteOf(text) === run ? (await import('./github/run.ts')).namesInRun(what, text, options) : [];
}

/** The names of a GitHub run's jobs. None for another source, or where GitHub will not say. */
export function jobNamesOf(text: string, options: SourceOptions): Promise<string[]> {
  return namesOf('jobs', text, options);
}

/** The same for its artifacts, with those that have expired or are not downloaded. */
export function artifactNamesOf(text: string, options: SourceOptions): Promise<string[]> {
  return namesOf('artifacts', text, options);
}
