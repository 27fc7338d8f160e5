// How a link names a GitHub run.
import type { View } from '../view.ts';

/** Ours, and InferenceX's in the spellings that its site takes. */
const NAME = /^(overlay|unofficialruns?)$/i;

export interface LinkedRun {
  id: string;
  /** Null for a bare id, which is InferenceX's. */
  repo: string | null;
  /** With no password, query or job, so that it is fit for a link. */
  address: string;
}

export function runOf(written: string): LinkedRun | null {
  const text = written.trim();
  // InferenceX's links may list several.
  const bare = /^(\d{1,18})(,[\d,]*)?$/.exec(text)?.[1];
  if (bare) return { id: bare, repo: null, address: bare };
  const full = text.includes('://') ? text : `https://${text}`;
  const url = /^https?:/i.test(full) && URL.canParse(full) ? new URL(full) : null;
  const [, repo, id] = /^\/([\w.-]+\/[\w.-]+)\/actions\/runs\/(\d{1,18})(?:\/|$)/.exec(url?.pathname ?? '') ?? [];
  return url && repo && id ? { id, repo, address: `${url.origin}/${repo}/actions/runs/${id}` } : null;
}

export const linkedRun = (view: View): string | undefined =>
  view.overlay || Object.entries(view).find(([name, value]) => NAME.test(name) && value)?.[1];

/** The change that makes a link name this run, or none. */
export function linking(view: View, run?: string): View {
  const others = Object.keys(view).filter((name) => NAME.test(name));
  return { ...Object.fromEntries(others.map((name) => [name, undefined])), overlay: run };
}
