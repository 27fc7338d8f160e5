import { type AnyRoute, Link, useRouter } from '@tanstack/react-router';
import { Moon, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionReply } from '../../core/api.ts';
import { useFeed } from '../data/live.ts';
import { runLink } from '../run/link.ts';
import { buttonStyle } from '../ui/button.tsx';
import { chooseTheme, useTheme } from './theme.ts';

export function Header({ session }: { session: SessionReply | null }): ReactNode {
  return (
    <header className="border-b bg-panel">
      <div className="mx-auto flex h-13 max-w-7xl items-center gap-3 px-4 sm:gap-6 sm:px-6">
        <Link to="/" className="flex shrink-0 items-center gap-2 rounded font-semibold text-[15px] tracking-tight">
          <img src="/favicon.svg" alt="" className="size-6" />
          <span className="max-sm:sr-only">Pitwall</span>
        </Link>
        {session && <Tabs />}
        <div className="ml-auto flex shrink-0 items-center gap-1 text-muted text-xs sm:gap-3">
          {session && <RunningNow />}
          {session?.role === 'read' && <span>Read-only</span>}
          {session && <span className="max-sm:hidden">v{session.version}</span>}
          <ThemeToggle />
        </div>
      </div>
    </header>
  );
}

function Tabs(): ReactNode {
  const routes: readonly AnyRoute[] = useRouter().routeTree.children ?? [];
  return (
    <nav aria-label="Pages" className="flex gap-0.5 overflow-x-auto p-1">
      {routes
        .filter(({ options }) => options.staticData?.tab)
        .map(({ fullPath, options }) => (
          <Link
            key={fullPath}
            to={fullPath}
            className="rounded-md px-2.5 py-1.5 font-medium text-muted hover:text-ink aria-[current]:bg-inset aria-[current]:text-ink"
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
      <span className="max-sm:sr-only">Running a {run.kind}</span>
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
