// Curves as SVG. Places are percentages, so a chart takes any width while its text and markers keep their size.
import { frontierOf } from '../../core/dashboard/along.ts';
import type { Point } from '../../core/dashboard/curves.ts';
import { formatMeasure, type Measure, unitOf } from '../../core/dashboard/measures.ts';
import { SHAPE_PATHS } from '../../core/dashboard/palette.ts';
import { formatLoad } from '../../core/format.ts';
import { html, type Markup } from './html.ts';
import { styleOf } from './lanes.ts';
import type { DrawnCurve } from './panels.ts';
import { formatTick, type Scale, scaleOf } from './scale.ts';

export interface Placed {
  x: number;
  y: number;
  point: Point;
}

export interface Trace {
  curve: DrawnCurve;
  placed: Placed[];
  /** What the tables would give at an interactivity between its points. */
  along(x: number): number | undefined;
}

/** Once in a report, for every marker to refer to. */
export const MARKERS: Markup = html`<svg class="markers" aria-hidden="true"><defs>${Object.entries(SHAPE_PATHS).map(
  ([shape, path]) => html`<path id="marker-${shape}" d="${path}" transform="scale(.7) translate(-6 -6)"/>`,
)}</defs></svg>`;

const dashed = ({ dashes }: DrawnCurve): Markup | false =>
  dashes.length > 0 && html` stroke-dasharray="${dashes.join(' ')}"`;

/** A curve's entry in a legend. */
export function swatch(curve: DrawnCurve): Markup {
  return html`<span class="key"><b>${curve.number}</b><svg class="ink" style="${styleOf(curve.ink)}" width="30" height="12" aria-hidden="true"><path class="line" d="M0 6H30"${dashed(curve)}/><use href="#marker-${curve.shape}" x="15" y="6"/></svg><span>${curve.label}</span></span>`;
}

interface Spot {
  left: number;
  top: number;
}

/** The room that a curve's number takes, as percentages of the narrowest chart. */
const TAG = { width: 5, height: 5 };

/** Level with the point, or as near as other numbers allow. */
function freeSpot({ left, top }: Spot, taken: Spot[]): Spot {
  const isFree = (tried: Spot): boolean =>
    taken.every(
      (other) => Math.abs(other.left - tried.left) >= TAG.width || Math.abs(other.top - tried.top) >= TAG.height,
    );
  const tries = [0, -1, 1, -2, 2].map((step) => ({ left, top: top + step * TAG.height }));
  const spot = tries.find((tried) => tried.top >= 0 && tried.top <= 100 && isFree(tried)) ?? { left, top };
  taken.push(spot);
  return spot;
}

const STEPS = 6;

/** So that a figure read off the line is the one in the table. */
function smoothed(frontier: readonly Placed[], along: Trace['along']): Omit<Placed, 'point'>[] {
  return frontier.flatMap((from, at) => {
    const to = frontier[at + 1];
    if (!to) return [from];
    const between = Array.from({ length: STEPS - 1 }, (_, step) => from.x + ((to.x - from.x) * (step + 1)) / STEPS);
    const known = between.map((x) => ({ x, y: along(x) ?? Number.NaN }));
    // A cost has a frontier of its own where power was metered, and a line must not leave its two points' range.
    return [from, ...known.filter(({ y }) => (y - from.y) * (y - to.y) <= 0)];
  });
}

function axes(across: Scale, up: Scale): Markup {
  const columns = across.ticks.map((tick) => {
    const left = across.at(tick);
    return html`<line x1="${left}%" x2="${left}%" y2="100%"/><text x="${left}%" y="100%" dy="17" text-anchor="middle">${formatTick(tick)}</text>`;
  });
  const rows = up.ticks.map((tick) => {
    const top = (100 - up.at(tick)).toFixed(2);
    return html`<line x2="100%" y1="${top}%" y2="${top}%"/><text x="-8" y="${top}%" dy="4" text-anchor="end">${formatTick(tick)}</text>`;
  });
  return html`<g class="axis">${columns}${rows}</g>`;
}

/** Each curve's points, with a line along those that none of its others beats. The traces hold at least one. */
export function plot(traces: readonly Trace[], x: Measure, y: Measure, target: number | null): Markup {
  const all = traces.flatMap(({ placed }) => placed);
  const series = traces.flatMap(({ curve, placed }) => (placed.length > 0 ? [curve.series] : []));
  const valuesOf = (axis: 'x' | 'y'): number[] => all.map((one) => one[axis]);
  const [across, up] = [scaleOf(valuesOf('x'), false), scaleOf(valuesOf('y'), y.better === 'lower')];
  const [xUnit, yUnit] = [unitOf(x, series), unitOf(y, series)];
  const spotOf = (one: Omit<Placed, 'point'>): Spot => ({
    left: across.at(one.x),
    top: Number((100 - up.at(one.y)).toFixed(2)),
  });
  const taken: Spot[] = [];
  const drawings = traces.flatMap(({ curve, placed, along }) => {
    const frontier = frontierOf(placed, x.better, y.better);
    // Curves lie furthest apart at their highest ends.
    const end = frontier.at(y.better === 'higher' ? 0 : -1);
    if (!end) return [];
    const marks = placed.map((one) => {
      const { left, top } = spotOf(one);
      const words = `${curve.label}, ${formatLoad(one.point)}: ${formatMeasure(one.x)} ${xUnit}, ${formatMeasure(one.y)} ${unitOf(y, [curve.series])}`;
      return html`<use href="#marker-${curve.shape}" x="${left}%" y="${top}%"${!frontier.includes(one) && html` class="beaten"`}><title>${words}</title></use>`;
    });
    const line = smoothed(frontier, along)
      .map(spotOf)
      .map(({ left, top }) => `${left},${top}`);
    const tag = freeSpot(spotOf(end), taken);
    return {
      lines: html`<g class="ink" style="${styleOf(curve.ink)}"><svg viewBox="0 0 100 100" preserveAspectRatio="none"><polyline class="line" points="${line.join(' ')}"${dashed(curve)}/></svg>${marks}</g>\n`,
      tag:
        traces.length > 1 &&
        html`<text class="tag" x="${tag.left}%" y="${tag.top.toFixed(2)}%" dx="${y.better === 'higher' && tag.left > TAG.width ? -16 : 8}" dy="4">${curve.number}</text>`,
    };
  });
  const aim = target === null ? null : across.at(target);
  const rule = aim !== null && aim <= 100 && html`<line class="target" x1="${aim}%" x2="${aim}%" y2="100%"/>`;
  return html`<figure>
    <figcaption><b>${y.title}</b> <small>${yUnit}${up.isLog && ', log scale'} · ${y.better} is better</small></figcaption>
    <div class="plot"><svg role="img" aria-label="${y.title} against ${x.title.toLowerCase()}. The tables below hold its figures.">
    ${axes(across, up)}${rule}${drawings.map(({ lines }) => lines)}${drawings.map(({ tag }) => tag)}</svg></div>
    <p class="across">${x.title} <small>${xUnit}</small></p>
  </figure>`;
}
