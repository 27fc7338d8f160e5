// Choosing a stretch of time: by dragging across the chart, or by its ends.
import { type PointerEvent, type ReactNode, useState } from 'react';
import type { Power } from '../../../core/dashboard/power/schema.ts';
import type { Window } from '../../../core/dashboard/power/trace.ts';
import { AmountField } from '../../fields/amount-field.tsx';
import { Select } from '../../fields/select.tsx';
import { SIDES } from './draw.ts';

interface Props {
  power: Power;
  /** With neither end for all of it. */
  onZoom(window: Partial<Window>): void;
}

/** A shorter drag is a click. */
const LEAST_PX = 8;

export function DragToZoom({
  power: { from, to },
  onZoom,
  height,
  children,
}: Props & { height: number; children: ReactNode }): ReactNode {
  const [drag, setDrag] = useState<[number, number] | null>(null);
  function placeOf({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.min(width - SIDES.right, Math.max(SIDES.left, clientX - left));
  }
  function move(event: PointerEvent): void {
    if (!drag) return;
    // Only now, since the chart's own tooltip needs a plain tap.
    event.currentTarget.setPointerCapture(event.pointerId);
    setDrag([drag[0], placeOf(event)]);
  }
  function end({ currentTarget }: PointerEvent): void {
    setDrag(null);
    if (!drag || Math.abs(drag[1] - drag[0]) < LEAST_PX) return;
    const across = currentTarget.clientWidth - SIDES.left - SIDES.right;
    const timeAt = (x: number): number =>
      Number((from + ((x - SIDES.left) / across) * (to - from)).toFixed(to - from > 60 ? 1 : 3));
    onZoom({ from: timeAt(Math.min(...drag)), to: timeAt(Math.max(...drag)) });
  }
  return (
    <div
      className="relative touch-pan-y select-none [&_canvas]:cursor-crosshair"
      style={{ height }}
      onPointerDown={(event): void => void (event.button === 0 && setDrag([placeOf(event), placeOf(event)]))}
      onPointerMove={move}
      onPointerUp={end}
      onPointerCancel={(): void => setDrag(null)}
    >
      {children}
      {drag && (
        <div
          className="pointer-events-none absolute inset-y-0 bg-accent/15"
          style={{ left: Math.min(...drag), width: Math.abs(drag[1] - drag[0]) }}
        />
      )}
    </div>
  );
}

/** Cells of the caller's grid. */
export function ZoomFields({ power: { from, to, seconds, spans }, onZoom }: Props): ReactNode {
  const limits = { unit: 'seconds', example: '30' };
  const cut = spans
    .map((span) => ({ ...span, from: Math.max(0, span.from), to: Math.min(seconds, span.to) }))
    .filter((span) => span.from < span.to);
  const place = cut.findIndex((span) => span.from === from && span.to === to);
  const value = place >= 0 ? `${place}` : from === 0 && to === seconds ? 'all' : 'own';
  const options = [
    ['all', 'All of it'],
    ...cut.map(({ label }, at) => [`${at}`, label]),
    ...(value === 'own' ? [['own', 'As zoomed']] : []),
  ];
  return (
    <>
      <div className="col-span-full">
        <Select label="Stretch" {...{ value, options }} onChange={(key): void => onZoom(cut[Number(key)] ?? {})} />
      </div>
      <AmountField
        label="From (s)"
        value={from}
        limits={{ ...limits, min: 0, max: to }}
        onChange={(next): void => onZoom({ from: next, to })}
      />
      <AmountField
        label="To (s)"
        value={to}
        limits={{ ...limits, min: from, max: seconds }}
        onChange={(next): void => onZoom({ from, to: next })}
      />
    </>
  );
}
