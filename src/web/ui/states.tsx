import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { messageOf } from '../../core/errors.ts';
import { Button } from './button.tsx';
import { Prose } from './command.tsx';
import { PANEL } from './panel.tsx';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: Icon, title, actions, children }: EmptyProps): ReactNode {
  return (
    <div className={`${PANEL} flex flex-col items-center px-6 py-10 text-center`}>
      <Icon className="size-6 text-muted" strokeWidth={1.5} />
      <h2 className="mt-3 font-semibold">{title}</h2>
      <p className="mt-1 w-full max-w-lg text-muted leading-relaxed">{children}</p>
      {actions && <div className="mt-4 flex max-w-full flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

/** Says why a part of a panel has nothing in it. */
export function Blank({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-4 py-8 text-center text-muted leading-relaxed">{children}</p>;
}

export function Loading({ text = 'Loading…' }: { text?: string }): ReactNode {
  return (
    <p role="status" className="grid h-40 place-items-center text-muted">
      {text}
    </p>
  );
}

export function Failure({ what, error, retry }: { what: string; error: unknown; retry: () => void }): ReactNode {
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        title={`${what} could not be loaded`}
        actions={<Button onClick={retry}>Try again</Button>}
      >
        <Prose text={messageOf(error)} />
      </Empty>
    </div>
  );
}

/** Stands in for a query that has no data yet. */
export function Pending({ what, query, text }: { what: string; query: UseQueryResult; text?: string }): ReactNode {
  return query.error ? (
    <Failure what={what} error={query.error} retry={(): void => void query.refetch()} />
  ) : (
    <Loading text={text} />
  );
}

/** An error in a line. Nothing when there is none. */
export function Problem({ error }: { error: unknown }): ReactNode {
  if (!error) return null;
  return (
    <p role="alert" className="flex gap-2 text-bad">
      <CircleAlert className="mt-0.5 size-4 shrink-0" />
      <span className="min-w-0 whitespace-pre-wrap">
        <Prose text={messageOf(error)} />
      </span>
    </p>
  );
}
