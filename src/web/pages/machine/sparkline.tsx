import type { ReactNode } from 'react';
import { formatBytes } from '../../../core/format.ts';
import { type Channel, formatReading } from '../../../core/telemetry/channels.ts';
import { type Mark, pathsOf, runsOf, type Span } from '../../charts/trace.ts';
import { TraceLine } from '../../charts/trace-line.tsx';
import { Figure } from '../../ui/figure.tsx';

interface Props {
  channel: Channel;
  span: Span;
  color: string;
  /** When the device was throttled, as zeros, which draw along the foot. */
  held: Mark[][];
  /** Whether the latest sample is still the present. */
  live: boolean;
}

/** The least top of a scale that has none of its own, so that an idle device's noise is not drawn as load. */
const LEAST_TOP = { util: 100, memory: 1, power: 10, temp: 100 };

/** Rates need two samples, so one null does not yet say that a sensor is absent. */
const FEWEST_SAMPLES = 2;

export function Sparkline({ channel, span, color, held, live }: Props): ReactNode {
  const { label, quantity, max, read } = channel;
  const runs = runsOf(span, read);
  const peak = runs.flat().reduce((most, { value }) => Math.max(most, value), 0);
  const last = span.samples.at(-1);
  const top = max ?? Math.max(LEAST_TOP[quantity], 1.1 * peak);
  const scale = quantity === 'memory' && max ? `of ${formatBytes(max)}` : `peak ${formatReading(quantity, peak)}`;
  return (
    <figure aria-label={label} className="min-w-0">
      <figcaption>
        <span className="block truncate text-muted text-xs">{label}</span>
        <span className="flex items-baseline justify-between gap-2 whitespace-nowrap font-semibold text-lg tracking-tight">
          <Figure text={formatReading(quantity, live && last ? read(last) : null)} />
          {runs.length > 0 && (
            <span className="font-normal text-muted text-xs tabular-nums tracking-normal">{scale}</span>
          )}
        </span>
      </figcaption>
      {runs.length === 0 ? (
        <p className="mt-1 grid h-11 place-items-center rounded border border-edge border-dashed text-muted text-xs">
          {span.samples.length < FEWEST_SAMPLES ? 'Waiting…' : 'Cannot be read here'}
        </p>
      ) : (
        // Contained, so that a redraw lays out nothing else.
        <div className="mt-1 h-11 rounded bg-inset/60 py-0.5 contain-strict">
          <TraceLine runs={runs} top={top} color={color}>
            {held.length > 0 && (
              <path
                d={pathsOf(held, 1).line}
                fill="none"
                strokeWidth={4}
                strokeLinecap="round"
                vectorEffect="non-scaling-stroke"
                className="stroke-orange"
              />
            )}
          </TraceLine>
        </div>
      )}
    </figure>
  );
}
