import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { modelOf, UNKNOWN } from '../../core/dashboard/names.ts';
import { workloadKey } from '../../core/dashboard/workload.ts';
import type { Result } from '../../core/result.ts';

/** To one run's curves, for the first model and workload that it has. Nothing where it has none. */
export function ExplorerLink({ results, className }: { results: readonly Result[]; className: string }): ReactNode {
  const charted = results.filter(({ kind, status }) => kind === 'sweep' && status === 'ok');
  const [first] = charted;
  if (!first) return null;
  const [model, seq] = [modelOf(first), workloadKey(first)];
  const alike = charted.filter((result) => modelOf(result) === model && workloadKey(result) === seq);
  const prec = [...new Set(alike.map(({ precision }) => precision ?? UNKNOWN))].join(',');
  return (
    <Link to="/explorer" search={{ model, seq, prec, run: first.run_id, series: 'all' }} className={className}>
      Open in the Explorer
    </Link>
  );
}
