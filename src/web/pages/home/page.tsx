import { Link, Navigate } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { FIRST_LAP } from '../../../core/defaults.ts';
import { useCatalog } from '../../dashboard/data.ts';
import { useIsAdmin, useRuns } from '../../data/queries.ts';
import { runLink } from '../../run/link.ts';
import { NoRuns } from '../../run/no-runs.tsx';
import { Page } from '../../ui/page.tsx';
import { Pending } from '../../ui/states.tsx';
import { FirstLap } from './first-lap.tsx';

/** A visitor to a hub of published results has come for those. Its owner may have a first lap on the way. */
function Unmeasured(): ReactNode {
  const [catalog, isAdmin] = [useCatalog(), useIsAdmin()];
  const hasImports = catalog.data?.slices.some(({ kind }) => kind === 'sweep');
  if (hasImports && !isAdmin) return <Navigate to="/explorer" replace />;
  return (
    <>
      <NoRuns title="Nothing has been measured yet" />
      {hasImports && (
        <p className="text-center text-muted">
          What you have imported is in the{' '}
          <Link to="/explorer" className="link">
            Explorer
          </Link>
          .
        </p>
      )}
    </>
  );
}

/** The first lap while its runs are the latest, and after that the latest run. */
export function HomePage(): ReactNode {
  const query = useRuns({ limit: 2 });
  const [latest, before] = query.data?.runs.map(({ run }) => run) ?? [];
  if (!latest) {
    return <Page title="Welcome">{query.data ? <Unmeasured /> : <Pending what="The latest run" query={query} />}</Page>;
  }
  const [race, sweep] = latest.kind === 'sweep' ? [before, latest] : [latest, undefined];
  // Another Pitwall's first lap is not this machine's.
  const isOwn = !query.data?.runs.some(({ run, imported }) => imported && (run === race || run === sweep));
  if (isOwn && race?.kind === 'race' && race.label === FIRST_LAP && latest.label === FIRST_LAP) {
    return <FirstLap race={race} sweep={sweep} />;
  }
  return <Navigate {...runLink(latest)} replace />;
}
