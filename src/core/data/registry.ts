// What the page and the hub say to each other about the registry.
import type { Entry, Kind } from '../registry/entries.ts';

export interface ListedEntry {
  kind: Kind;
  key: string;
  /** As it reads, with the user's part over what ships. */
  entry: Entry;
  /** Null for one that the user added. */
  shipped: Entry | null;
  /** Whether the user has a part in it. */
  is_own: boolean;
  /** How many stored results it names. */
  results: number;
}

/** An empty `path` is the entry as a whole, and `['key']` its key. */
export interface FieldProblem {
  path: readonly string[];
  message: string;
}

export interface Edited {
  /** Stored results that have a name now, and had none. */
  resolved: number;
  lost: number;
}

export interface InboxItem {
  kind: Kind;
  /** As the results spell them. */
  names: string[];
  results: number;
  /** Null where nothing can be inferred, as for a mount point. */
  proposal: { key: string; action: 'add' | 'alias'; entry: Entry } | null;
  /** What to add to another entry, so that these names mean that one. */
  as_alias: Entry;
}

export interface Volume {
  /** Every stored result, failures and evals included. */
  rows: {
    date: string | null;
    hardware: string | null;
    model: string;
    is_own: boolean;
    credit: string | null;
    results: number;
  }[];
}
