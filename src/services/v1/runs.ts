// Runs as InferenceX knows them, by GitHub's numbers.
import type { RunHead } from '../../store/v1/rows.ts';
import { by } from './order.ts';
import type { RunInfo } from './schema.ts';

/** The id of a file's own run has 16 characters, which may all be digits. InferenceX's supplemental runs are negative. */
export const isWorkflow = ({ id, origin }: RunHead): boolean => origin !== null && /^-?\d{1,15}$/.test(id);

export const nameOf = ({ id, label }: RunHead): string => label ?? `Run ${id}`;

/** To the second, as InferenceX writes it. */
export const startOf = ({ started_at }: RunHead): string => started_at.replace(/\.\d+Z$/, 'Z');

/** Oldest first. Of a run that only its rows named just the day is known, but GitHub's numbers rise with time. */
export const byAge: (a: RunHead, b: RunHead) => number = by(
  ({ started_at }) => started_at.slice(0, 10),
  (run) => Number(isWorkflow(run)),
  (run) => (isWorkflow(run) ? Number(run.id) : run.started_at),
  ({ id }) => id,
);

export function runInfoOf(run: RunHead): RunInfo {
  const { branch = null, commit = null, url = null, conclusion = null } = run.origin ?? {};
  const [id, createdAt] = [Number(run.id), startOf(run) || null];
  return { id, name: nameOf(run), branch, sha: commit, createdAt, url, conclusion, status: conclusion && 'completed' };
}
