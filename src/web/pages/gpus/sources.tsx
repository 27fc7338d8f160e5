import type { ReactNode } from 'react';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { Panel } from '../../ui/panel.tsx';
import { fewOf } from './bars.tsx';
import { creditsOf, type Gpu } from './specs.ts';

/** Said once for the whole page, since a long list has too many to repeat under each chart. */
export function Sources({ gpus }: { gpus: Gpu[] }): ReactNode {
  const sources = creditsOf(gpus);
  if (sources.length === 0) return null;
  return (
    <Panel title="Sources">
      <ul className="wrap-anywhere space-y-2 px-4 py-3 text-xs">
        {sources.map((source) => (
          <li key={source}>
            <OutsideLink url={/https?:\/\/\S+$/i.exec(source)?.[0]}>{source}</OutsideLink>
            <span className="block text-muted">
              {fewOf(gpus.filter(({ entry }) => entry.sources?.includes(source)))}
            </span>
          </li>
        ))}
      </ul>
    </Panel>
  );
}
