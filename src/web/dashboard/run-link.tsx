import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { CurveRun } from '../../core/dashboard/curves.ts';
import { oneLine } from '../../core/text.ts';

const LINK = 'text-link underline underline-offset-2';

/** A source may give any text as an address. What is not http(s) stays text. */
export function WebLink({ url, children }: { url: string | null; children: ReactNode }): ReactNode {
  return url && /^https?:\/\//i.test(url) ? (
    <a href={url} target="_blank" rel="noreferrer" className={LINK}>
      {children}
    </a>
  ) : (
    children
  );
}

/** To the run's page where Pitwall measured it, and otherwise to its source. */
export function RunLink({ run, point }: { run: Pick<CurveRun, 'id' | 'kind' | 'url'>; point?: string }): ReactNode {
  const name = oneLine(run.id, 24);
  if (!['race', 'sweep', 'plan'].includes(run.kind)) return <WebLink url={run.url}>{name}</WebLink>;
  return (
    <Link to={run.kind === 'race' ? '/race' : '/sweep'} search={{ run: run.id, point }} className={LINK}>
      {name}
    </Link>
  );
}
