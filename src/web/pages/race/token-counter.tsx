import type { ReactNode } from 'react';
import { formatCount, plural } from '../../../core/format.ts';
import { Figure } from '../../ui/figure.tsx';

const MOST_CELLS = 128;

interface Props {
  tokens: number | null;
  rough: boolean;
  limit: number;
  color: string;
}

/** Stands in for the reply of a model with random weights, which is gibberish. */
export function TokenCounter({ tokens, rough, limit, color }: Props): ReactNode {
  const cells = Array.from({ length: Math.min(limit, MOST_CELLS) }, (_, cell) => cell);
  const filled = Math.floor(((tokens ?? 0) / limit) * cells.length);
  return (
    <div className="flex h-44 flex-col justify-center gap-3 p-4">
      <p className="font-semibold text-lg">
        <Figure text={formatCount(tokens)} unit={`of ${plural(limit, 'token')}`} rough={rough} />
      </p>
      <div aria-hidden className="grid grid-cols-32 gap-[3px]">
        {cells.map((cell) => (
          <span
            key={cell}
            className="h-2 rounded-xs bg-line"
            style={cell < filled ? { background: color } : undefined}
          />
        ))}
      </div>
      <p className="text-muted text-xs">Random weights write gibberish, so it is only counted.</p>
    </div>
  );
}
