import { createRootRoute, Outlet } from '@tanstack/react-router';
import { KeyRound, Unplug } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { followHub, useFeed } from '../data/live.ts';
import { useSession } from '../data/queries.ts';
import { Page } from '../ui/page.tsx';
import { Empty, Pending } from '../ui/states.tsx';
import { Header } from './header.tsx';
import { useShortcuts } from './shortcuts.ts';

export const rootRoute = createRootRoute({ component: Root });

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

function SignedOut(): ReactNode {
  return (
    <Page title="Sign in">
      <Empty icon={KeyRound} title="This browser is not signed in">
        Open the link that <code>pitwall up</code> printed in your terminal. The browser stays signed in after that.
      </Empty>
    </Page>
  );
}
