import { type ReactNode, useEffect } from 'react';

interface Props {
  title: string;
  /** Beside the title. */
  badge?: ReactNode;
  summary?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Page({ title, badge, summary, actions, children }: Props): ReactNode {
  useEffect(() => {
    document.title = `${title} · Pitwall`;
  }, [title]);
  return (
    <div className="flex flex-col gap-4">
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-80">
          <div className="flex min-h-8 items-center gap-3">
            <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
            {badge}
          </div>
          {summary && <p className="mt-0.5 text-[13px] text-muted">{summary}</p>}
        </div>
        {actions && <div className="flex flex-wrap gap-2">{actions}</div>}
      </div>
      {children}
    </div>
  );
}
