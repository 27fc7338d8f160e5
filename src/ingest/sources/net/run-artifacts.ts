// Downloads and hands over one run's artifacts, from GitHub or from the bucket.

import { PitwallError } from '../../../core/errors.ts';
import { plural } from '../../../core/format.ts';
import type { Found, RunRef } from '../../input.ts';
import { kindOf, newestIds, pathIn, replacedBy, TRACES } from '../artifacts.ts';
import { LARGEST_FILE, LARGEST_LOGS, sizeText } from '../limits.ts';
import { failed, failure, type Provenance, skipped } from '../member.ts';
import { ahead } from './ahead.ts';
import { endsSource, isRefusal } from './faults.ts';
import type { Download, Remote } from './remote.ts';

const AT_ONCE = 4;

export interface RemoteArtifact {
  name: string;
  id: number | null;
  /** As it is reported and stored. */
  file: string;
  size: number;
  isExpired: boolean;
  /** The user asked for this very one. */
  isNamed: boolean;
  download(signal: AbortSignal): Promise<Download>;
}

export interface Haul {
  expired: RemoteArtifact[];
  /** Whether any artifact that may hold results was still there. */
  hasResults: boolean;
}

/** In 2025 a job's name had no prefix, but it had lengths. */
const isResults = ({ name }: RemoteArtifact): boolean =>
  ['aggregate', 'job'].includes(kindOf(name) ?? (/_\d+k\d+k_/.test(name) ? 'job' : ''));

export const mayHoldResults = (artifact: RemoteArtifact): boolean =>
  isResults(artifact) || kindOf(artifact.name) === null;

function whyLeft(artifact: RemoteArtifact, newest: number): string | null {
  const { name, id, size, isNamed } = artifact;
  if (id !== null && id < newest) return replacedBy(newest);
  if (isNamed) return null;
  if (kindOf(name) === 'traces') return TRACES;
  if (kindOf(name) !== 'logs' || size <= LARGEST_LOGS) return null;
  return `Logs of over ${sizeText(LARGEST_LOGS)} are not downloaded. Download it yourself, and import the zip.`;
}

const rankOf = ({ name }: RemoteArtifact): number =>
  ({ aggregate: 0, record: 2, logs: 3 })[kindOf(name) as string] ?? 1;

/** Without logs and records, and without the jobs' own artifacts where an aggregate has their rows. */
function skimmed(wanted: RemoteArtifact[], mostBytes: number): RemoteArtifact[] {
  const isEval = (name: string): boolean => /^eval_/i.test(name);
  const gathered = wanted.filter(({ name }) => kindOf(name) === 'aggregate').map(({ name }) => isEval(name));
  const kept = wanted.filter(({ name }) => {
    const kind = kindOf(name);
    return kind === 'job' ? !gathered.includes(isEval(name)) : kind === 'aggregate' || kind === null;
  });
  if (kept.reduce((sum, { size }) => sum + size, 0) <= mostBytes) return kept;
  throw new PitwallError('bad_file', `Its results are over the limit of ${sizeText(mostBytes)}. Import it instead.`);
}

/** Expired artifacts are left for the caller to report. */
export async function* readArtifacts(
  remote: Remote,
  all: RemoteArtifact[],
  known: Provenance & { run: RunRef },
): AsyncGenerator<Found, Haul> {
  const { signal, onProgress, skimBytes } = remote.options;
  const newest = newestIds(all.map(({ name, id }) => [name, id ?? 0]));
  const haul: Haul = { expired: [], hasResults: false };
  let wanted: RemoteArtifact[] = [];
  for (const artifact of all.toSorted((a, b) => rankOf(a) - rankOf(b) || (a.id ?? 0) - (b.id ?? 0))) {
    const reason = whyLeft(artifact, newest.get(artifact.name) as number);
    if (reason !== null) yield skipped(artifact.file, reason);
    else if (artifact.isExpired) haul.expired.push(artifact);
    else if (artifact.size <= LARGEST_FILE) wanted.push(artifact);
    else
      yield failed(
        artifact.file,
        `It is over the limit of ${sizeText(LARGEST_FILE)}. Download and unpack it yourself.`,
      );
  }
  if (skimBytes !== undefined) wanted = skimmed(wanted, skimBytes);
  let count = 0;
  onProgress(`Run ${known.run.id}: downloading ${plural(wanted.length, 'artifact')}`);
  for await (const [artifact, outcome] of ahead(wanted, { width: AT_ONCE, signal }, (one, stop) =>
    one.download(stop),
  )) {
    const { name, id, file } = artifact;
    onProgress(`Run ${known.run.id}: artifact ${++count} of ${wanted.length}`);
    if ('value' in outcome) {
      yield* remote.read(outcome.value, {
        ...known,
        name: file,
        path: pathIn(known.run, name),
        isNamed: false,
        artifact: { name, id },
      });
    } else if (isRefusal(outcome.error, 410)) {
      haul.expired.push(artifact);
      continue;
    } else if (endsSource(outcome.error)) throw outcome.error;
    else yield failure(file, outcome.error);
    // Where a run has artifacts that are named for results, one of another name is no sign of any.
    haul.hasResults ||= isResults(artifact) || (!haul.expired.some(isResults) && mayHoldResults(artifact));
  }
  return haul;
}
