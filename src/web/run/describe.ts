import { formatCount, plural } from '../../core/format.ts';
import type { Spec } from '../../core/spec.ts';

export function formatTime(iso: string): string {
  return new Date(iso).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

/** Numbers in a row. Commas already mark thousands, so slashes part them. */
export function formatCounts(values: readonly number[]): string {
  return values.map(formatCount).join(' / ');
}

/** The work that a run asks for, in a line. */
export function describeWork(spec: Spec): string {
  if (spec.kind === 'sweep') {
    return `${formatCount(spec.isl)} tokens in, ${formatCount(spec.osl)} out · concurrency ${formatCounts(spec.concurrency)}`;
  }
  const input = spec.isl.length > 0 ? `${formatCounts(spec.isl)} tokens in, up to` : 'Up to';
  return `${input} ${plural(spec.max_tokens, 'token')} out · ${plural(spec.repeat, 'repeat')}`;
}
