// The part of the plane that is in view, and how zooming and panning move it.

export interface Span {
  min: number;
  max: number;
  isLog: boolean;
}

export interface Frame {
  x: Span;
  y: Span;
}

/** Past this ratio a linear scale presses most points against the axis. */
const WIDE = 60;
/** In scale units: room for any real figure, and short of where an axis' ticks lose their precision. */
const LIMITS = { linear: 1e15, log: 15, narrowest: 1e-5 };

function extremes(values: readonly number[]): [number, number] {
  return values.reduce<[number, number]>(
    ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
    [Number.POSITIVE_INFINITY, 0],
  );
}

export function isWide(values: readonly number[]): boolean {
  const [low, high] = extremes(values);
  return low > 0 && high / low > WIDE;
}

/** Holds every value, however large. A linear scale starts at zero, and a zero rules out a log scale. */
export function spanOf(values: readonly number[], wantsLog: boolean): Span {
  const [low, high] = extremes(values);
  if (high === 0) return { min: 0, max: 1, isLog: false };
  if (wantsLog && low > 0) {
    const margin = Math.max(1.1, (high / low) ** 0.05);
    return { min: low / margin, max: high * margin, isLog: true };
  }
  return { min: 0, max: high * 1.07, isLog: false };
}

const scaled = ({ isLog }: Span, value: number): number => (isLog ? Math.log10(value) : value);

/** Where a value lies: 0 at the span's start and 1 at its end. */
export function shareOf(span: Span, value: number): number {
  return (scaled(span, value) - scaled(span, span.min)) / (scaled(span, span.max) - scaled(span, span.min));
}

function isSound(span: Span): boolean {
  const [low, high] = [scaled(span, span.min), scaled(span, span.max)];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const least = LIMITS.narrowest * (span.isLog ? 1 : Math.max(size, 1e-6));
  return size < (span.isLog ? LIMITS.log : LIMITS.linear) && high - low > least;
}

/** The stretch between two shares of a span, or the span itself where that would be too narrow or too far out. */
export function between(span: Span, from: number, to: number): Span {
  const [low, high] = [scaled(span, span.min), scaled(span, span.max)];
  // Nothing is negative, so the view stops with zero at its middle.
  const shift = span.isLog ? 0 : Math.max(0, -(low + ((from + to) / 2) * (high - low)));
  const at = (share: number): number => low + share * (high - low) + shift;
  const [min, max] = span.isLog ? [10 ** at(from), 10 ** at(to)] : [at(from), at(to)];
  return isSound({ ...span, min, max }) ? { ...span, min, max } : span;
}

/** By shares of the view. */
export const panned = ({ x, y }: Frame, right: number, up: number): Frame => ({
  x: between(x, right, 1 + right),
  y: between(y, up, 1 + up),
});

/** Above 1 is closer. What is at the given shares of the view stays there. */
export function zoomed({ x, y }: Frame, factor: number, across = 0.5, up = 0.5): Frame {
  const about = (span: Span, at: number): Span => between(span, at - at / factor, at + (1 - at) / factor);
  return { x: about(x, across), y: about(y, up) };
}

/** `xmin,xmax,ymin,ymax`. */
export const zoomText = ({ x, y }: Frame): string =>
  [x.min, x.max, y.min, y.max].map((value) => Number(value.toPrecision(7))).join(',');

/** The whole, where the text is not four numbers that these scales can show. */
export function frameOf(text: string | undefined, whole: Frame): Frame {
  const [left = Number.NaN, right = Number.NaN, bottom = Number.NaN, top = Number.NaN] =
    text?.split(',').map(Number.parseFloat) ?? [];
  const frame = { x: { ...whole.x, min: left, max: right }, y: { ...whole.y, min: bottom, max: top } };
  return isSound(frame.x) && isSound(frame.y) ? frame : whole;
}
