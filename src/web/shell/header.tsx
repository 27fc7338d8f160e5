import { type AnyRoute, Link, useRouter } from '@tanstack/react-router';
import { Moon, Settings, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionReply } from '../../core/api.ts';
import { useFeed } from '../data/live.ts';
import { runLink } from '../run/link.ts';
import { buttonStyle } from '../ui/button.tsx';
import { chooseTheme, useTheme } from './theme.ts';

export function Header({ session }: { session: SessionReply | null }): ReactNode {
  return (
    <header className="border-b bg-panel">
      <div className="mx-auto flex max-w-7xl flex-wrap items-center gap-x-6 px-4 sm:px-6">
        <Link to="/" className="flex shrink-0 items-center gap-2 rounded font-semibold text-[15px] tracking-tight">
          <img src="/favicon.svg" alt="" className="size-6" />
          Pitwall
        </Link>
        {session && <Tabs />}
        <div className="ml-auto flex h-11 shrink-0 items-center gap-1 text-muted text-xs sm:h-13 sm:gap-3">
          {session && <RunningNow />}
          {session?.role === 'read' && <span>Read-only</span>}
          {session && <span className="max-md:hidden">v{session.version}</span>}
          <div className="flex">
            {session && (
              <Link to="/settings" aria-label="Settings" title="Settings" className={buttonStyle('icon')}>
                <Settings />
              </Link>
            )}
            <ThemeToggle />
          </div>
        </div>
      </div>
    </header>
  );
}

/** On a phone they take a row of their own, so that none hides off the side. */
function Tabs(): ReactNode {
  const routes: readonly AnyRoute[] = useRouter().routeTree.children ?? [];
  return (
    <nav
      aria-label="Pages"
      className="flex gap-0.5 overflow-x-auto p-1 max-sm:order-last max-sm:-mx-1 max-sm:grow max-sm:basis-full max-sm:pb-2"
    >
      {routes
        .filter(({ options }) => options.staticData?.tab)
        .map(({ fullPath, options }) => (
          <Link
            key={fullPath}
            to={fullPath}
            className="rounded-md px-2.5 py-1.5 text-center font-medium text-muted hover:text-ink max-sm:grow max-sm:px-1.5 aria-[current]:bg-inset aria-[current]:text-ink"
          >
            {options.staticData?.tab}
          </Link>
        ))}
    </nav>
  );
}

function RunningNow(): ReactNode {
  const run = useFeed(({ connection, live }) => (connection === 'open' ? live?.run : undefined));
  if (run?.status !== 'running') return null;
  return (
    <Link {...runLink(run)} className="flex items-center gap-1.5 rounded p-2 font-medium text-link">
      <span className="size-2 rounded-full bg-link" />
      <span className="max-md:sr-only">Running a {run.kind}</span>
    </Link>
  );
}

function ThemeToggle(): ReactNode {
  const other = useTheme() === 'dark' ? 'light' : 'dark';
  const label = `Switch to the ${other} theme`;
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={buttonStyle('icon')}
      onClick={(): void => chooseTheme(other)}
    >
      {other === 'dark' ? <Moon /> : <Sun />}
    </button>
  );
}
