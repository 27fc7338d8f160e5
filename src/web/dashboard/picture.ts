// A chart as a file that stands alone: with its title, legend, notes and credit.
import { init, use as register } from 'echarts/core';
import { SVGRenderer } from 'echarts/renderers';
import { type Look, SHAPE_PATHS } from '../../core/dashboard/palette.ts';
import { type Draw, optionAt } from '../charts/plot.tsx';
import { fontFamily, themeColor } from '../charts/style.ts';
import { creditLine } from './credit.ts';

register([SVGRenderer]);

export interface Picture {
  title: string;
  /** What it is of, such as the model and workload. */
  subtitle?: string;
  /** A chart, or a drawing on the page whose colours are attributes and not classes. */
  draw: Draw | SVGSVGElement;
  /** Of the chart, in pixels. */
  height?: number;
  legend?: readonly { label: string; look: Look }[];
  /** What the figures rest on, and what was left out. */
  notes?: readonly string[];
  credits: readonly string[];
}

const WIDTH = 1200;
const MARGIN = 24;
const LINE = 20;
const PNG_SCALE = 2;

function element(tag: string, attributes: Record<string, string | number>, text?: string): SVGElement {
  const created = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) created.setAttribute(name, `${value}`);
  created.textContent = text ?? null;
  return created;
}

function chartOf(draw: Picture['draw'], width: number, height: number): Element {
  if (typeof draw !== 'function') return draw.cloneNode(true) as Element;
  const holder = document.createElement('div');
  const chart = init(holder, null, { renderer: 'svg', width, height });
  chart.setOption(optionAt(draw, width));
  const drawn = (holder.querySelector('svg') as Element).cloneNode(true) as Element;
  chart.dispose();
  return drawn;
}

/** Lays pieces out from left to right, on as many lines as they need. */
function flow<T>(pieces: readonly T[], widthOf: (piece: T) => number): { piece: T; x: number }[][] {
  const lines: { piece: T; x: number }[][] = [];
  let x = WIDTH;
  for (const piece of pieces) {
    if (x + widthOf(piece) > WIDTH - MARGIN) {
      lines.push([]);
      x = MARGIN;
    }
    lines.at(-1)?.push({ piece, x });
    x += widthOf(piece);
  }
  return lines;
}

function svgOf({ title, subtitle, draw, height = 600, legend = [], notes = [], credits }: Picture): SVGElement {
  const [ink, muted] = [themeColor('ink'), themeColor('muted')];
  const ruler = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  const parts: Element[] = [];
  let y = MARGIN - 8;
  function paragraph(text: string, size: number, fill: string, weight = 400): void {
    ruler.font = `${weight} ${size}px ${fontFamily()}`;
    for (const line of flow(text.split(' '), (word) => ruler.measureText(`${word} `).width)) {
      y += size + 7;
      const look = { fill, 'font-size': size, 'font-weight': weight };
      parts.push(element('text', { x: MARGIN, y, ...look }, line.map(({ piece }) => piece).join(' ')));
    }
  }

  paragraph(title, 18, ink, 600);
  if (subtitle) paragraph(subtitle, 13, muted);
  const chart = chartOf(draw, WIDTH - 2 * MARGIN, height);
  for (const name of ['style', 'class']) chart.removeAttribute(name);
  const box = { x: MARGIN, y: y + 8, width: WIDTH - 2 * MARGIN, height };
  for (const [name, value] of Object.entries(box)) chart.setAttribute(name, `${value}`);
  parts.push(chart);
  y += height + 8;

  ruler.font = `12px ${fontFamily()}`;
  const column = legend.reduce((widest, { label }) => Math.max(widest, 62 + ruler.measureText(label).width), 0);
  for (const line of flow(legend, () => column)) {
    y += LINE;
    for (const { piece, x } of line) {
      const { color, shape, dashes } = piece.look;
      const stroke = { stroke: color, 'stroke-width': 2, 'stroke-dasharray': dashes.join(' ') || 'none' };
      parts.push(
        element('path', { d: `M${x + 9} ${y - 4}h27`, ...stroke }),
        element('path', {
          d: SHAPE_PATHS[shape],
          fill: color,
          transform: `translate(${x} ${y - 8.5}) scale(.75)`,
        }),
        element('text', { x: x + 42, y, fill: ink, 'font-size': 12 }, piece.label),
      );
    }
  }
  y += 8;
  for (const note of [...notes, `${creditLine(credits)} Drawn by Pitwall.`.trim()]) paragraph(note, 12, muted);

  const size = { width: WIDTH, height: y + MARGIN };
  const svg = element('svg', { ...size, viewBox: `0 0 ${WIDTH} ${size.height}`, 'font-family': fontFamily() });
  svg.append(element('title', {}, title), element('rect', { ...size, fill: themeColor('panel') }), ...parts);
  return svg;
}

export function svgFile(picture: Picture): Blob {
  // XML has no way to write most control characters, and one in a label would make the whole file unreadable.
  const text = new XMLSerializer().serializeToString(svgOf(picture)).replace(/(?![\t\n\r])[\p{Cc}\uFFFE\uFFFF]/gu, ' ');
  return new Blob([text], { type: 'image/svg+xml' });
}

export async function pngFile(picture: Picture): Promise<Blob> {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svgFile(picture)) });
  await image.decode();
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob({ type: 'image/png' });
}
