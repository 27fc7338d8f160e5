// The backup bucket's layout, in the bucket or copied: `<date>/<Workflow>_<run id>/artifacts/<name>_<id>.zip`.
import { isObject } from '../../core/json.ts';
import type { RunRef } from '../input.ts';
import { creditOf, INFERENCEX_REPOS, kindOf, runUrl } from './artifacts.ts';

export const METADATA = 'artifacts_metadata.json';

export interface RunFolder {
  day: string | null;
  workflow: string;
  id: string;
}

export interface BackedUpRun {
  run: RunRef;
  credit: string;
  artifactOf(fileName: string): { name: string; id: number | null };
}

function dayIn(text: unknown): string | null {
  const [day] = /^\d{4}-\d\d-\d\d/.exec(String(text)) ?? [];
  return day !== undefined && new Date(day).toJSON()?.startsWith(day) ? day : null;
}

/** With no day above it, only an id as long as GitHub's tells a run's folder from any other. */
export function runFolderOf(above: string | undefined, name: string | undefined): RunFolder | null {
  const [, workflow = '', id] = /^(.*)_(\d{1,18})$/s.exec(name ?? '') ?? [];
  const day = above?.length === 10 ? dayIn(above) : null;
  return id !== undefined && (day !== null || /^\d{11,12}$/.test(id)) ? { day, workflow, id } : null;
}

/** GitHub's artifact objects, or none where the metadata is not that: the names say nearly as much. */
export function artifactsIn(metadata: unknown): Record<string, unknown>[] {
  const list = isObject(metadata) ? metadata.artifacts : metadata;
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** For a run's folder that has been renamed. */
export function runInMetadata([first]: Record<string, unknown>[]): RunFolder | null {
  const id = isObject(first?.workflow_run) ? String(first.workflow_run.id) : '';
  return /^\d{1,18}$/.test(id) ? { day: null, workflow: '', id } : null;
}

const textOf = (value: unknown): string | null => (typeof value === 'string' && value !== '' ? value : null);

export function backedUpRun({ day, workflow, id }: RunFolder, metadata: Record<string, unknown>[]): BackedUpRun {
  const [first] = metadata;
  const origin = isObject(first?.workflow_run) ? first.workflow_run : {};
  const repo =
    /^https:\/\/api\.github\.com\/repos\/([\w.-]+\/[\w.-]+)\//.exec(String(first?.url))?.[1] ?? INFERENCEX_REPOS[0];
  // A run is dated by its start, and neither its folder nor its artifacts are older than that.
  const days = [day, ...metadata.map(({ created_at }) => dayIn(created_at))].flatMap((one) => one ?? []).sort();
  const names = new Map(metadata.map((artifact) => [Number(artifact.id), textOf(artifact.name)]));
  return {
    run: {
      id,
      label: workflow.replaceAll('_', ' ').trim() || null,
      started_at: days[0] ?? null,
      url: runUrl(id, repo),
      commit: textOf(origin.head_sha),
      branch: textOf(origin.head_branch),
    },
    credit: creditOf(repo),
    artifactOf(fileName: string): { name: string; id: number | null } {
      const [, stem, digits] = /^(.+)_(\d{1,15})\.zip$/is.exec(fileName) ?? [];
      if (stem === undefined) return { name: fileName.replace(/\.zip$/i, ''), id: null };
      // A second id may come before the artifact's, but a job's name ends in its runner's short number.
      const isWholeRun = kindOf(stem) === 'aggregate' || kindOf(stem) === 'record';
      return {
        name: names.get(Number(digits)) ?? stem.replace(isWholeRun ? /_\d+$/ : /_\d{4,}$/, ''),
        id: Number(digits),
      };
    },
  };
}
