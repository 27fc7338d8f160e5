// What a source hands to the formats.
import type { Registry } from '../core/registry/registry.ts';
import type { AnyRun, Origin } from '../core/run.ts';

/** A run that a source or a row names. */
export interface RunRef extends Partial<Origin> {
  /** Letters, digits, `_` and `-`. For GitHub's runs, GitHub's id, whatever the source. */
  id: string;
  label?: string | null;
  /** In UTC: an ISO time, or only a day. It gives the run's results their date. */
  started_at?: string | null;
  /** For a run of another Pitwall's, all of it. */
  measured?: AnyRun;
}

/** One file. Its bytes are on this machine already, so that the store is never locked while a download runs. */
export interface Input {
  /** As it is reported and stored: a path, `archive.zip/entry` or an address. It never holds a secret. */
  name: string;
  /** The names that may say what it holds, outermost first: folders, the artifact's, and last its own. */
  path: string[];
  /** The user named this very file, so content that no format knows is an error, and not merely skipped. */
  isNamed: boolean;
  /** It is one of all that a site, bucket or repository has, so the rows of deleted and excluded runs stay out. */
  isCatchUp?: boolean;
  run?: RunRef;
  artifact?: { name: string; id: number | null };
  credit?: string;
  /** May be called again, until the source is asked for its next file. */
  open(): AsyncIterable<Uint8Array>;
  /** Another file of the same folder. */
  sibling(name: string): Input | null;
}

export type Found =
  | { type: 'input'; input: Input }
  /** Left out on purpose. */
  | { type: 'skipped'; file: string; reason: string }
  /** Wanted and not had. The rest is still imported, and the command fails. */
  | { type: 'failed'; file: string; reason: string }
  | { type: 'note'; message: string }
  /** All of a run has been handed over. `isFetched` then holds for the mark, unless `failed` came since the last. */
  | { type: 'fetched'; run: string; mark: string };

export interface SourceOptions {
  repo?: string;
  since?: string;
  workflow?: string;
  branch?: string;
  model?: string;
  signal: AbortSignal;
  isFetched(mark: string): Promise<boolean>;
  /** Whether the user deleted this run from the store. */
  isDeleted(run: string): Promise<boolean>;
  /** With the user's entries, for a site that takes models by display name. Without it, the shipped one is used. */
  registry?(): Promise<Registry>;
  onProgress(message: string): void;
  /** An address that was typed must be a public one, as must any that it redirects to. */
  isFenced?: boolean;
  /** Of a run, only its results and evals are wanted, and it is refused where they are over this many bytes. */
  skimBytes?: number;
}

export interface InputSource {
  /** Whether this is the source that the user means by the text. The first in the list that says so is used. */
  matches(text: string): boolean;
  /** It throws a `PitwallError` when nothing can be had at all. Temporary files go when it ends. */
  find(text: string, options: SourceOptions): AsyncIterable<Found>;
}
