import type { Kysely } from 'kysely';
import type { Picture } from '../core/image/picture.ts';
import type { DaysTable, TalliesTable, UnsettledTable } from './summary/tables.ts';

// Only types that SQLite and PostgreSQL share: text, numbers, bytes, ISO times as text, JSON as text.
// Free text from engines and users goes inside JSON, where a NUL is escaped; PostgreSQL refuses a bare one.

export interface RunsTable {
  id: string;
  kind: string;
  status: string;
  error: string | null;
  label: string | null;
  /** Empty when unknown, which only an imported run's can be. */
  started_at: string;
  ended_at: string | null;
  spec: string;
  method: string;
  machine_id: string;
  machine: string;
  machines: string;
  fits: string | null;
  pitwall_version: string;
  origin: string;
  /** The process that is recording it, and when that was last known to be alive. */
  owner: string;
  heartbeat_at: string;
}

/** The distinct raw configurations: few, however many results there are, so names resolve cheaply. */
export interface ConfigsTable {
  id: string;
  /** Empty when unknown. */
  model_raw: string;
  model_prefix: string | null;
  hardware_raw: string | null;
  framework_raw: string | null;
  precision_raw: string | null;
  spec_method: string | null;
  disagg: number | null;
}

export interface ResultsTable {
  id: string;
  run_id: string;
  config_id: string;
  kind: string;
  status: string;
  error: string | null;
  /** Empty when unknown, since the two databases sort nulls differently. */
  date: string;
  label: string | null;
  lane: number;
  method: string;
  machine: string | null;
  machine_id: string | null;
  model_digest: string | null;
  gpus: number | null;
  isl: number | null;
  osl: number | null;
  concurrency: number | null;
  rate: number | null;
  workload: string;
  engine: string;
  flags: string;
  metrics: string;
  intervals: string;
  setup: string;
  details: string;
  metered: string;
  source_id: string | null;
  /** Where several results have one identity, the id that the first of them took. */
  variant_of: string | null;
}

/** An import that added or changed something. */
export interface ImportsTable {
  id: string;
  started_at: string;
  /** JSON: the sources as they were named. */
  named: string;
  added: number;
  changed: number;
  attachments: number;
}

/** A file of an import, once for each run that its rows name. */
export interface SourcesTable {
  id: string;
  import_id: string;
  /** JSON: a `Source`. */
  source: string;
}

/** What came with a run and is not a result. */
export interface AttachmentsTable {
  id: string;
  run_id: string | null;
  source_id: string;
  kind: string;
  /** JSON, since it is free text. */
  name: string;
  date: string;
  digest: string;
  data: string;
}

/** A row as it was before an import changed or removed it, for undoing that import. */
export interface ChangesTable {
  import_id: string;
  /** For `requests` the row is all of one result's, for `pictures` their positions, for `telemetry` all of one run's, and for `runs` it is null where there was none. `setup` is an entry of bench-race's configuration. */
  table_name: 'results' | 'attachments' | 'requests' | 'pictures' | 'runs' | 'telemetry' | 'setup';
  row_id: string;
  run_id: string | null;
  /** The import that had written the row, which cannot be undone before this one. */
  earlier_id: string | null;
  /** JSON. */
  previous: string;
}

/** Runs that a catch-up leaves out: those that it has fetched whole, and those that the user deleted. */
interface MarksTable {
  mark: string;
  run_id: string;
  import_id: string | null;
}

/** What the user added to the shipped registry, or changed in it. */
interface RegistryTable {
  kind: string;
  key: string;
  entry: string;
}

interface RequestsTable {
  result_id: string;
  position: number;
  record: string;
}

/** A final image, under the position of its record in its result's `details.images`. */
export interface PicturesTable {
  result_id: string;
  position: number;
  media_type: Picture['media_type'];
  sha256: string;
  data: Uint8Array;
}

/** A run's samples, and the spans of its timeline. */
export interface TelemetryTable {
  run_id: string;
  kind: 'sample' | 'span';
  /** When it was taken or began, in milliseconds since 1970. */
  at: number;
  /** A span's lane. For a sample, its machine's place in a fleet, or else 0. */
  lane: number;
  /** JSON. */
  data: string;
}

/** The run that others of its kind are compared with. */
interface BaselinesTable {
  kind: string;
  run_id: string;
}

/** A run that passed its nightly comparison, or was accepted. */
interface GoodRunsTable {
  run_id: string;
  /** JSON: what `planKeyOf` gives. */
  plan: string;
}

/** A run whose request records and telemetry the retention rule has removed, or has begun to. */
interface PrunedTable {
  run_id: string;
  pruned_at: string;
  is_done: number;
}

/** The latest run of each plan on each machine. */
interface PlansTable {
  digest: string;
  machine_id: string;
  run_id: string;
  /** When the run first reached the end of its plan, with failures or without. */
  swept_at: string | null;
}

/** What the user has said of a machine, as JSON. */
interface MachinesTable {
  id: string;
  name: string;
  overrides: string;
  ownership: string;
}

/** A machine of the fleet. */
export interface MembersTable {
  id: string;
  name: string;
  /** The name folded. Null for a hub's own machine, whose row holds only its settings. */
  name_key: string | null;
  /** JSON, like `seen`. */
  settings: string;
  seen: string;
  created_at: string;
}

export interface TokensTable {
  id: string;
  hash: string;
  role: 'agent' | 'read' | 'admin';
  label: string | null;
  /** With a parent, this is that machine's own credential. Without, it may enrol only as that machine. */
  member_id: string | null;
  /** The token that was exchanged for this one. */
  parent_id: string | null;
  single_use: number;
  created_at: string;
  expires_at: string | null;
  used_at: string | null;
  revoked_at: string | null;
}

/** What the user has chosen for the whole hub, as JSON. */
interface SettingsTable {
  key: string;
  value: string;
}

/** Which lanes of a run a member was given. Nothing that an agent sends is stored unless this allows it. */
export interface AssignmentsTable {
  run_id: string;
  member_id: string;
  /** JSON: the lanes, and where each runs. */
  lanes: string;
  /** `lost` while the hub has given up waiting, and `closed` once the agent has nothing more to deliver. */
  state: 'open' | 'lost' | 'closed';
  cancelled: number;
}

/** One row. See revision.ts. */
interface RevisionTable {
  value: number;
  edits: number;
}

export interface Tables {
  revision: RevisionTable;
  assignments: AssignmentsTable;
  members: MembersTable;
  settings: SettingsTable;
  tokens: TokensTable;
  attachments: AttachmentsTable;
  baselines: BaselinesTable;
  changes: ChangesTable;
  imports: ImportsTable;
  machines: MachinesTable;
  marks: MarksTable;
  registry: RegistryTable;
  sources: SourcesTable;
  plans: PlansTable;
  runs: RunsTable;
  configs: ConfigsTable;
  results: ResultsTable;
  requests: RequestsTable;
  pictures: PicturesTable;
  telemetry: TelemetryTable;
  good_runs: GoodRunsTable;
  pruned: PrunedTable;
  pitwall_days: DaysTable;
  pitwall_tallies: TalliesTable;
  pitwall_unsettled: UnsettledTable;
}

export type Store = Kysely<Tables>;
