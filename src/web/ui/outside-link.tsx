import type { ReactNode } from 'react';

/** A link to an address that came with the data. Any but a web address is only its text. */
export function OutsideLink({ url, children }: { url: string | null | undefined; children: ReactNode }): ReactNode {
  if (!url || !/^https?:\/\//i.test(url)) return children;
  return (
    <a href={url} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  );
}
