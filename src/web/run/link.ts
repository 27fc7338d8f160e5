import type { Run } from '../../core/run.ts';
import type { Spec } from '../../core/spec.ts';

export function runLink({ id, spec }: Run): { to: `/${Spec['kind']}`; search: { run: string } } {
  return { to: `/${spec.kind}`, search: { run: id } };
}

/** A run page's state: which run it shows, by default the latest of its kind. */
export function runSearch({ run }: Record<string, unknown>): { run?: string } {
  return { run: typeof run === 'string' && run !== '' ? run : undefined };
}
