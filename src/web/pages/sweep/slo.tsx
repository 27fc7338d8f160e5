import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Result } from '../../../core/result.ts';
import type { Run } from '../../../core/run.ts';
import { sloOf } from '../../../core/run-spec.ts';
import { missesOf } from '../../../core/verdicts/slo-verdict.ts';

/** Whether a point with figures meets its lane's SLO, and why not. */
export function SloMark({ run, result }: { run: Run; result: Result }): ReactNode {
  const slo = sloOf(run, result.lane);
  if (slo === null || result.status !== 'ok') return null;
  const misses = missesOf(result, slo);
  const [Icon, tone] = misses.length > 0 ? [X, 'text-bad'] : [Check, 'text-good'];
  return (
    <span className="flex gap-1.5 font-normal text-muted text-xs">
      <Icon className={`mt-px size-3.5 shrink-0 ${tone}`} />
      <span className="min-w-0">{misses.length > 0 ? `Misses the SLO: ${misses.join('; ')}` : 'Meets the SLO'}</span>
    </span>
  );
}
