import type { NamedField, RawNames } from './registry/resolve.ts';

/** An import that added or changed something, and so can be undone. */
export interface ImportRecord {
  id: string;
  started_at: string;
  sources: string[];
  new: number;
  changed: number;
  attachments: number;
  /** Machines, required models and checkpoints that it added or changed, where there were any. */
  settings?: number;
}

export interface Counts {
  /** Every row that was read as a result is one or the other. */
  new: number;
  duplicate: number;
  /** Duplicates that gave a stored result something that it lacked. */
  filled: number;
  /** Duplicates from a later attempt, whose figures took the place of the stored ones. */
  superseded: number;
  /** New results that disagree with a stored one of the same run and configuration. Both are kept. */
  conflicting: number;
  attachments: { new: number; duplicate: number };
}

/** The reason of a stopped import's last rejection. */
export const STOPPED = 'The import was stopped. Whole files are kept, and the same command imports the rest.';

export interface Rejection {
  file: string;
  /** Null for a whole file. */
  row: number | null;
  reason: string;
}

/** `removed`: it was imported before, and the user has taken it out since. */
export type EntryStatus = 'new' | 'changed' | 'known' | 'removed';

export interface ImportedMachine {
  name: string;
  status: EntryStatus;
  address: string | null;
  excluded: boolean;
  warnings: string[];
  next_step: string;
}

export interface UnusedKey {
  file: string;
  key: string;
  reason: string;
}

/** What came of bench-race's configuration files. */
export interface SetupReport {
  machines: ImportedMachine[];
  models: { name: string; status: EntryStatus }[];
  checkpoints: { filename: string; label: string | null; sha256: string | null; status: EntryStatus }[];
  without_effect: UnusedKey[];
}

export interface ImportReport extends Counts {
  /** Null when nothing was written. */
  import_id: string | null;
  dry_run: boolean;
  files: number;
  /** The named runs that it met. */
  runs: string[];
  rejected: Rejection[];
  /** How many there were, since the list has a limit. */
  rejected_count: number;
  skipped: { file: string; reason: string }[];
  unregistered: Record<NamedField, string[]>;
  /** The commands that register those names. */
  commands: string[];
  unknown_metrics: string[];
  /** How many results lack each thing that a flag could have given. */
  missing: Partial<Record<'model' | 'hardware' | 'gpus' | 'date' | 'lengths', number>>;
  notes: string[];
  /** Only where such a file said something. */
  setup?: SetupReport;
}

/** The distinct names among some results, with how many have them. `is_runner`: its hardware is named as InferenceX's runners are. */
export type SeenNames = RawNames & { count: number; is_cpu?: boolean; is_runner?: boolean };
