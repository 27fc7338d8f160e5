import { Slider } from 'radix-ui';
import type { ReactNode } from 'react';
import { LIMITS } from '../../../core/defaults.ts';
import type { MachineFit } from '../../../core/fit/report.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { toTokens } from '../../../core/numbers.ts';
import { SettledField } from '../../fields/settled-field.tsx';
import { placeOf, SHORTEST, shortTokens, tokensAt } from './context-scale.ts';

interface Props {
  context: number;
  trained: number | null;
  fit: MachineFit;
  /** Whether `fit` answers another question than the page now asks. */
  stale: boolean;
  onChange(context: number): void;
}

const LONGEST_IF_UNKNOWN = 262_144;

export function ContextControl({ context, trained, fit, stale, onChange }: Props): ReactNode {
  const longest = Math.min(LIMITS.tokens, Math.max(2 * SHORTEST, trained ?? LONGEST_IF_UNKNOWN));
  const steps = Math.ceil(placeOf(longest));
  const stepOf = (tokens: number): number => (tokens >= longest ? steps : placeOf(tokens));
  const share = (tokens: number | null): string => `${(100 * stepOf(tokens ?? 0)) / steps}%`;
  const ticks = Array.from({ length: Math.floor(Math.log2(longest / SHORTEST)) + 1 }, (_, n) => SHORTEST * 2 ** n);
  const ends = [
    { words: 'GOOD up to', tokens: fit.good_context, color: 'bg-good' },
    { words: 'Fits up to', tokens: fit.max_context, color: 'bg-orange' },
  ].filter(({ tokens }, index, [good]) => tokens !== null && (index === 0 || tokens !== good?.tokens));

  function enter(typed: string): string | undefined {
    const tokens = toTokens(typed.replace(/,(?=\d{3}\b)/g, ''));
    if (!Number.isInteger(tokens) || tokens < 1 || tokens > LIMITS.tokens) {
      return `A whole number up to ${formatCount(LIMITS.tokens)}, such as 8192 or 8k`;
    }
    onChange(tokens);
  }

  return (
    <div className="p-4">
      <div className="flex items-start justify-between gap-4">
        <div className="w-40">
          <SettledField label="Context tokens" value={formatCount(context)} onSettle={enter} />
        </div>
        {trained !== null && (
          <p className="mt-7.5 text-right text-[13px] text-muted tabular-nums">Trained for {formatCount(trained)}</p>
        )}
      </div>
      <Slider.Root
        max={steps}
        value={[stepOf(context)]}
        onValueChange={([step = 0]): void => onChange(Math.min(longest, tokensAt(step)))}
        className="relative mt-3 flex h-7 cursor-pointer touch-none select-none items-center"
      >
        {/* Inset by half the thumb, whose centre goes no further. */}
        <Slider.Track className="relative mx-2.5 h-1.5 grow rounded-full bg-line">
          <span aria-busy={stale} className="stale-fades absolute inset-0 *:absolute">
            <span className="inset-0 rounded-full bg-bad" />
            <span className="h-full rounded-l-full bg-orange" style={{ width: share(fit.max_context) }} />
            <span className="h-full rounded-l-full bg-good" style={{ width: share(fit.good_context) }} />
            {ends.map(({ words, tokens, color }) => (
              <span key={words} className={`-top-1.5 -ml-px h-4.5 w-0.5 ${color}`} style={{ left: share(tokens) }} />
            ))}
          </span>
        </Slider.Track>
        <Slider.Thumb
          aria-label="Context"
          aria-valuetext={plural(context, 'token')}
          className="block size-5 rounded-full border-2 border-ink bg-panel shadow-sm"
        />
      </Slider.Root>
      <div aria-hidden className="relative mx-2.5 h-4 text-[11px] text-muted tabular-nums">
        {ticks.map((tokens) => (
          <span key={tokens} className="absolute -translate-x-1/2 max-sm:even:hidden" style={{ left: share(tokens) }}>
            {shortTokens(tokens)}
          </span>
        ))}
      </div>
      <div
        aria-busy={stale}
        className="stale-fades mt-2 flex min-h-6 flex-wrap items-center gap-x-5 text-[13px] text-muted"
      >
        {ends.map(({ words, tokens, color }) => (
          <button
            key={words}
            type="button"
            title="Go there"
            className="flex h-6 cursor-pointer items-center gap-1.5 rounded hover:text-ink"
            onClick={(): void => onChange(tokens as number)}
          >
            <span className={`h-3.5 w-0.5 ${color}`} />
            {words} <span className="font-medium text-ink tabular-nums">{formatCount(tokens)}</span>
          </button>
        ))}
        {ends.length === 0 && <span>No context is short enough to fit.</span>}
      </div>
    </div>
  );
}
