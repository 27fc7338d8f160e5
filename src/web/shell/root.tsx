import { createRootRoute, Outlet, redirect } from '@tanstack/react-router';
import { Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { queryString } from '../data/http.ts';
import { followHub, useFeed } from '../data/live.ts';
import { useSession } from '../data/queries.ts';
import { type Address, type Destination, destinationOf } from '../from-inferencex/recognise.ts';
import { Pending } from '../ui/states.tsx';
import { Header } from './header.tsx';
import { useShortcuts } from './shortcuts.ts';
import { SignedOut } from './signed-out.tsx';

export const rootRoute = createRootRoute({
  component: Root,
  beforeLoad({ location }): Promise<never> | undefined {
    const destination = destinationOf(location);
    return destination && moveTo(destination, location);
  },
});

async function moveTo(to: Destination, { search }: Address): Promise<never> {
  const { translated } = await import('../from-inferencex/translate.ts');
  throw redirect({ href: `${to}${queryString(translated(to, search))}`, replace: true });
}

function Root(): ReactNode {
  const session = useSession();
  return (
    <>
      <Header session={session.data ?? null} />
      <main className="mx-auto max-w-7xl px-4 pt-6 pb-16 sm:px-6">
        {session.data === undefined ? (
          <Pending what="Pitwall" query={session} />
        ) : session.data ? (
          <SignedIn />
        ) : (
          <SignedOut />
        )}
      </main>
    </>
  );
}

function SignedIn(): ReactNode {
  useEffect(followHub, []);
  useShortcuts();
  const lost = useFeed(({ connection }) => connection === 'lost');
  return (
    <>
      {lost && (
        <p
          role="alert"
          className="sticky top-2 z-10 mb-5 flex gap-2.5 rounded-lg border border-warn bg-panel px-4 py-3"
        >
          <Unplug className="mt-0.5 size-4 shrink-0 text-warn" />
          <span>
            <strong className="font-medium">The hub is unreachable,</strong> so this page may be out of date. It
            reconnects by itself once <code>pitwall up</code> is running.
          </span>
        </p>
      )}
      <Outlet />
    </>
  );
}
