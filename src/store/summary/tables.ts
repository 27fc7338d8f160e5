// What keeps a chart's cost apart from the length of its history. All of it is worked out from the results, so none of it
// is exported or copied. Triggers note which days have changed, and `settle` brings those up to date.

/** The results of one raw configuration under one workload. */
export interface Part {
  config_id: string;
  kind: string;
  isl: number | null;
  osl: number | null;
  method: string;
}

export const PART = ['config_id', 'kind', 'status', 'isl', 'osl', 'method'] as const;

export interface TalliesTable extends Part {
  status: string;
  results: number;
  /** How many of those are in a run that Pitwall measured. */
  own: number;
  /** The most that any used, with 1 for an unknown number. */
  gpus: number;
  /** The latest, or empty. */
  date: string;
}

/** Later than every date. */
export const NEVER = '9999-99-99';

/** A part's results of one day and run, and of one credit. */
export interface Day extends TalliesTable {
  run_id: string;
  /** That of any one of them. */
  source_id: string | null;
  /** The day by which each of its series had been measured again, from when no chart of the newest curves needs it. */
  series_until: string;
  /** The same for each of its points, and so never earlier. */
  points_until: string;
}

export interface DaysTable extends Day {
  id: string;
  /** Short keys, parted by spaces. See keys.ts. */
  series: string;
  points: string;
}

/** A configuration's day whose results have changed since it was summarised. */
export interface UnsettledTable {
  config_id: string;
  date: string;
}
