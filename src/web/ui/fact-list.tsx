import type { ReactNode } from 'react';
import { ABSENT } from '../../core/format.ts';
import type { Facts } from '../../core/run-facts.ts';
import { visible } from '../../core/text.ts';

interface Props {
  title: ReactNode;
  /** What is unknown shows as a dash. */
  facts: Facts;
  /** For names that are phrases. */
  wide?: boolean;
  /** What follows a fact's value, by its name. */
  marks?: Record<string, ReactNode>;
  children?: ReactNode;
}

export function FactList({ title, facts, wide = false, marks, children }: Props): ReactNode {
  return (
    <div className="min-w-0 text-[13px]">
      <h3 className="mb-2 font-medium">{title}</h3>
      <dl className={`grid gap-x-3 gap-y-1 ${wide ? 'grid-cols-[9rem_1fr] tabular-nums' : 'grid-cols-[6rem_1fr]'}`}>
        {Object.entries(facts).map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="wrap-anywhere">
              {value ? visible(value) : ABSENT}
              {marks?.[name]}
            </dd>
          </div>
        ))}
      </dl>
      {children}
    </div>
  );
}
