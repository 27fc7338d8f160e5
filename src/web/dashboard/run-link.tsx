import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { CurveRun } from '../../core/dashboard/curves.ts';
import { oneLine } from '../../core/text.ts';
import { OutsideLink } from '../ui/outside-link.tsx';

/** To the run's page where Pitwall measured it, and otherwise to its source. */
export function RunLink({ run, point }: { run: Pick<CurveRun, 'id' | 'kind' | 'url'>; point?: string }): ReactNode {
  const name = oneLine(run.id, 24);
  if (!['race', 'sweep', 'plan'].includes(run.kind)) return <OutsideLink url={run.url}>{name}</OutsideLink>;
  return (
    <Link to={run.kind === 'race' ? '/race' : '/sweep'} search={{ run: run.id, point }} className="link">
      {name}
    </Link>
  );
}
