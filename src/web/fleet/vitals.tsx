import type { ReactNode } from 'react';
import type { Machine } from '../../core/machine.ts';
import { type Channel, formatReading } from '../../core/telemetry/channels.ts';
import type { Sample } from '../../core/telemetry/samples.ts';
import { runsOf, type Span, spanOf } from '../charts/trace.ts';
import { TraceLine } from '../charts/trace-line.tsx';
import { useReadings } from '../data/telemetry.ts';
import { useInView } from '../ui/in-view.ts';

/** Null unless every part was read: some of the cards are not the whole. */
function total(parts: (number | null | undefined)[]): number | null {
  const known = parts.filter((part) => typeof part === 'number');
  return known.length > 0 && known.length === parts.length ? known.reduce((a, b) => a + b) : null;
}

/** The processor, the busiest GPU if there is any, and the memory that a model would go in. */
function vitalsOf({ gpus, memory_bytes }: Machine): Channel[] {
  const cards = (gpus ?? []).flatMap((gpu, index) => (gpu.usable && gpu.unified === false ? { ...gpu, index } : []));
  const busiest = (sample: Sample): number | null => {
    const loads = sample.gpus.flatMap(({ util_pct }) => util_pct ?? []);
    return loads.length > 0 ? Math.max(...loads) : null;
  };
  const vram = total(cards.map((card) => card.memory_bytes));
  const inCards = (sample: Sample): number | null => total(cards.map(({ index }) => sample.gpus[index]?.memory_bytes));
  return [
    { quantity: 'util', label: 'CPU', max: 100, read: (sample): number | null => sample.cpu_pct },
    ...(gpus?.length === 0 ? [] : [{ quantity: 'util', label: 'GPU', max: 100, read: busiest } as const]),
    vram === null
      ? { quantity: 'memory', label: 'RAM', max: memory_bytes, read: (sample): number | null => sample.ram_bytes }
      : { quantity: 'memory', label: 'VRAM', max: vram, read: inCards },
  ];
}

const ROW = 'grid auto-cols-fr grid-flow-col gap-3';

interface Props {
  channel: Channel;
  span: Span | null;
  color: string;
  /** It is of a time that is over, so its peak is given in place of its latest reading. */
  isPast?: boolean;
}

function Vital({ channel, span, color, isPast = false }: Props): ReactNode {
  const { label, quantity, max, read } = channel;
  const last = span?.samples.at(-1);
  const runs = span ? runsOf(span, read) : [];
  const peak = runs.length > 0 ? Math.max(...runs.flat().map(({ value }) => value)) : null;
  return (
    <figure aria-label={label} className="min-w-0">
      <figcaption className="flex justify-between gap-1 whitespace-nowrap text-[11px] leading-4">
        <span className="truncate text-muted">{isPast ? `${label} peak` : label}</span>
        <span className="tabular-nums">{formatReading(quantity, isPast ? peak : last ? read(last) : null)}</span>
      </figcaption>
      {/* Contained, so that a redraw lays out nothing else. */}
      <div className="mt-1 h-7 rounded bg-inset/60 py-px contain-strict">
        <TraceLine runs={runs} top={max ?? 1} color={color} />
      </div>
    </figure>
  );
}

/** CPU, GPU and memory as they are now. A machine that is not `online` has no present readings, and shows none. */
export function Vitals({ machine, online, color }: { machine: Machine; online: boolean; color: string }): ReactNode {
  const [ref, inView] = useInView();
  const readings = useReadings(machine.id, online && inView);
  const span = readings?.interval_ms ? spanOf(readings.samples, readings.interval_ms, readings.keep) : null;
  return (
    <div ref={ref} className={ROW}>
      {readings?.interval_ms === null ? (
        <p className="grid h-12 place-items-center rounded bg-inset/60 text-muted text-xs">Telemetry is off</p>
      ) : (
        vitalsOf(machine).map((channel) => <Vital key={channel.label} channel={channel} span={span} color={color} />)
      )}
    </div>
  );
}

/** The same, as a run recorded them. */
export function VitalsOver({
  machine,
  samples,
  color,
}: {
  machine: Machine;
  samples: Sample[];
  color: string;
}): ReactNode {
  const lengthMs = Math.max(1, (samples.at(-1)?.at ?? 0) - (samples[0]?.at ?? 0));
  // They were thinned, so a gap between two says nothing.
  const span = { samples, lengthMs, intervalMs: lengthMs };
  return (
    <div className={ROW}>
      {vitalsOf(machine).map((channel) => (
        <Vital key={channel.label} channel={channel} span={span} color={color} isPast />
      ))}
    </div>
  );
}
