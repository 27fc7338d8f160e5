import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import type { Machine } from '../../../core/machine.ts';
import { type Device, devicesOf, THROTTLES } from '../../../core/telemetry/channels.ts';
import type { KeptSample } from '../../../core/telemetry/timeline.ts';
import { visible } from '../../../core/text.ts';
import { deviceColors } from '../../fleet/colors.ts';
import { useTheme } from '../../shell/theme.ts';
import { Blank } from '../../ui/states.tsx';
import { type Axis, formatDuration, ticksOf } from './axis.ts';
import { stripsOf } from './series.ts';
import { percent, StripChart } from './strip.tsx';

/** The margins of the request timeline's plot, so that the two line up in a point's dialog. */
export const PLOT = 'mr-7 ml-16';

interface Props {
  machine: Machine;
  /** The machine's own, where it is one of a fleet. */
  color?: string;
  samples: KeptSample[];
  axis: Axis;
  shaded?: { from: number; to: number }[];
}

function Throttling({ device, samples, axis }: { device: Device } & Pick<Props, 'samples' | 'axis'>): ReactNode {
  const held = samples.filter((sample) => device.throttled(sample)?.length);
  const reasons = [...new Set(held.flatMap((sample) => device.throttled(sample) ?? []))];
  if (held.length === 0) return null;
  const isUsual = (sample: KeptSample): boolean =>
    device.throttled(sample)?.every((reason) => reason === 'power') === true;
  // Each mark reaches its neighbours, so that a stretch of throttling reads as one.
  const width = percent(Math.min(0.25, 1.1 / samples.length));
  return (
    <div>
      <p className="pb-1.5 text-muted text-xs">
        <span className="font-medium text-ink">{visible(device.name)}</span> throttled by{' '}
        {reasons.map((reason) => THROTTLES[reason]).join(' and ')}
        {held.every(isUsual) && ', as is usual under load'}
      </p>
      <div className="relative h-2 overflow-hidden rounded-sm bg-inset">
        {held.map((sample) => (
          <span
            key={sample.at}
            className={`absolute h-full -translate-x-1/2 ${isUsual(sample) ? 'bg-edge' : 'z-1 bg-warn'}`}
            style={{ left: percent(axis.place(sample.at)), width }}
          />
        ))}
      </div>
    </div>
  );
}

/** A chart for each quantity that could be read, on one time axis and with one cursor. */
export function TelemetryCharts({ machine, color, samples: all, axis, shaded = [] }: Props): ReactNode {
  const theme = useTheme();
  const [pickedAt, pick] = useState<number>();
  const samples = all.filter(({ at }) => axis.place(at) >= 0 && axis.place(at) <= 1);
  if (samples.length === 0) return <Blank>No sample fell within this time.</Blank>;

  const devices = devicesOf(machine);
  const { strips, unread } = stripsOf(machine, samples);
  const colors = deviceColors(machine, theme, color);
  const index = samples.findIndex(({ at }) => at === pickedAt);
  const picked = samples[index];
  const when = picked && formatDuration(axis.place(picked.at) * axis.lengthMs);

  function point({ clientX, currentTarget }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distance = ({ at }: KeptSample): number => Math.abs(axis.place(at) - (clientX - left) / width);
    pick(samples.reduce((best, sample) => (distance(sample) < distance(best) ? sample : best)).at);
  }
  function step(event: KeyboardEvent): void {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: samples.length - 1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    pick(samples[Math.min(samples.length - 1, Math.max(0, to))]?.at);
  }

  return (
    <>
      <div
        role="slider"
        tabIndex={0}
        aria-label="Moment to read"
        aria-valuemin={1}
        aria-valuemax={samples.length}
        aria-valuenow={Math.max(1, index + 1)}
        aria-valuetext={when ?? 'Peaks'}
        className={`${PLOT} mt-4 space-y-4 rounded-sm`}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }): void => (pointerType === 'mouse' ? pick(undefined) : undefined)}
        onBlur={(): void => pick(undefined)}
        onKeyDown={step}
      >
        {strips.map((strip) => (
          <StripChart key={strip.quantity} {...{ strip, samples, axis, colors, shaded, picked }} />
        ))}
        {devices.map((device) => (
          <Throttling key={device.gpu} device={device} samples={samples} axis={axis} />
        ))}
      </div>
      <div
        className={`${PLOT} relative mt-1.5 h-4 text-[11px] text-muted tabular-nums *:absolute *:-translate-x-1/2 *:whitespace-nowrap`}
      >
        {ticksOf(axis).map((ms, place) => (
          <span key={ms} className={place % 2 ? 'max-sm:hidden' : ''} style={{ left: percent(ms / axis.lengthMs) }}>
            {formatDuration(ms)}
          </span>
        ))}
        {picked && (
          <span className="rounded bg-ink px-1.5 text-panel" style={{ left: percent(axis.place(picked.at)) }}>
            {when}
          </span>
        )}
      </div>
      <p className="px-4 pt-2 pb-3 text-muted text-xs">
        Of the whole machine.{shaded.length > 0 && ' Shaded stretches were measured.'}
        {axis.cuts.length > 0 && ' A dashed line is a pause in the run.'}
        {samples.some(({ merged }) => merged) && ' Samples are thinned, keeping the highest of each reading.'}
        {unread.length > 0 && ` Could not be read: ${unread.join(', ')}.`}
      </p>
    </>
  );
}
