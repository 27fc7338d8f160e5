import type { Counts, ImportReport, Rejection, SeenNames, SetupReport } from '../core/import-report.ts';
import type { RawNames } from '../core/registry/resolve.ts';
import type { ParsedResult } from './format.ts';
import { lacksLengths } from './lengths.ts';

/** Entries in each of a report's lists. */
export const MOST_LISTED = 10_000;

const COUNTS = ['new', 'duplicate', 'filled', 'superseded', 'conflicting'] as const;
const MISSING = { model: 'model_raw', hardware: 'hardware_raw', gpus: 'gpus', date: 'date' } as const;

/** What came of a file, or of a whole import. A file that turns out to be broken counts for nothing. */
export class Tally {
  readonly counts: Counts = {
    new: 0,
    duplicate: 0,
    filled: 0,
    superseded: 0,
    conflicting: 0,
    attachments: { new: 0, duplicate: 0 },
  };
  readonly rejected: Rejection[] = [];
  rejectedCount = 0;
  /** Results that gave way to a later word which was stored beside them. */
  removed = 0;
  /** Files in no known format. */
  strangers = 0;
  readonly skipped: ImportReport['skipped'] = [];
  readonly missing: ImportReport['missing'] = {};
  readonly names = new Map<string, SeenNames>();
  readonly runs = new Set<string>();
  readonly unknownMetrics = new Set<string>();
  readonly notes = new Set<string>();
  readonly setup: SetupReport = { machines: [], models: [], checkpoints: [], without_effect: [] };

  reject(rejection: Rejection): void {
    if (this.rejectedCount++ < MOST_LISTED) this.rejected.push(rejection);
  }

  note(message: string): void {
    if (this.notes.size < MOST_LISTED) this.notes.add(message);
  }

  #see(names: RawNames, is_cpu: boolean, is_runner: boolean, count: number): void {
    const { model_raw, model_prefix, hardware_raw, framework_raw, precision_raw } = names;
    const key = `${model_raw}\n${model_prefix}\n${hardware_raw}\n${framework_raw}\n${precision_raw}\n${is_cpu}`;
    const seen = this.names.get(key);
    if (seen) seen.count += count;
    else if (this.names.size < MOST_LISTED) {
      this.names.set(key, {
        model_raw,
        model_prefix,
        hardware_raw,
        framework_raw,
        precision_raw,
        is_cpu,
        is_runner,
        count,
      });
    }
  }

  /** A result as it now stands in the store. */
  meet(result: ParsedResult): void {
    this.#see(result, result.gpus === 0, result.method.startsWith('inferencex'), 1);
    for (const what in MISSING) {
      const name = what as keyof typeof MISSING;
      // A count of primes has no model to lack.
      if (name === 'model' && result.kind === 'compute') continue;
      // Its runs hold several machines, and the flag that the report would suggest gives them all one's hardware.
      if ((name === 'hardware' || name === 'gpus') && result.method === 'bench-race') continue;
      if (result[MISSING[name]] === null) this.missing[name] = (this.missing[name] ?? 0) + 1;
    }
    if (lacksLengths(result)) this.missing.lengths = (this.missing.lengths ?? 0) + 1;
  }

  add(other: Tally): void {
    for (const name of COUNTS) this.counts[name] += other.counts[name];
    for (const name of ['new', 'duplicate'] as const) this.counts.attachments[name] += other.counts.attachments[name];
    for (const rejection of other.rejected) this.reject(rejection);
    this.rejectedCount += other.rejectedCount - other.rejected.length;
    this.removed += other.removed;
    this.strangers += other.strangers;
    this.skipped.push(...other.skipped);
    for (const name of Object.keys(other.missing) as (keyof ImportReport['missing'])[]) {
      this.missing[name] = (this.missing[name] ?? 0) + (other.missing[name] ?? 0);
    }
    for (const seen of other.names.values()) this.#see(seen, seen.is_cpu === true, seen.is_runner === true, seen.count);
    for (const run of other.runs) this.runs.add(run);
    for (const metric of other.unknownMetrics) this.unknownMetrics.add(metric);
    for (const note of other.notes) this.note(note);
    this.setup.machines.push(...other.setup.machines);
    this.setup.models.push(...other.setup.models);
    this.setup.checkpoints.push(...other.setup.checkpoints);
    this.setup.without_effect.push(...other.setup.without_effect);
  }

  /** A row that came as a rival and then proved to be the later try has added no result. Gives how many did. */
  settle(): number {
    const settled = Math.min(this.removed, this.counts.conflicting);
    this.counts.new -= settled;
    this.counts.conflicting -= settled;
    this.counts.duplicate += settled;
    this.removed -= settled;
    return settled;
  }
}
