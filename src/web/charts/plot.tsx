// The dashboard's chart. A page registers any kind of series or component that only it draws.
import type { EChartsOption } from 'echarts';
import { BarChart, CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent, TooltipComponent } from 'echarts/components';
import { type ECharts, init, use as register } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { CanvasRenderer } from 'echarts/renderers';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { commonOption } from './style.ts';

register([
  BarChart,
  CustomChart,
  LineChart,
  ScatterChart,
  GridComponent,
  TooltipComponent,
  LabelLayout,
  CanvasRenderer,
]);

/** Given the chart's width in pixels, since a phone, a desktop and an export each have their own. */
export type Draw = (width: number) => EChartsOption;

export function optionAt(draw: Draw, width: number): EChartsOption {
  const [common, own] = [commonOption(), draw(width)];
  return { ...common, ...own, tooltip: { ...common.tooltip, ...own.tooltip } } as EChartsOption;
}

interface Props {
  /** It is drawn again whenever this is another function. */
  draw: Draw;
  label: string;
  /** Called with the `name` of a datum that was clicked. */
  onPick?(name: string): void;
  /** Called once, to listen for more. */
  onReady?(chart: ECharts): void;
}

/** Fills its parent. On a canvas, which pans thousands of points where SVG cannot. */
export function Plot({ draw, label, onPick, onReady }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);
  const pick = useEffectEvent((name: string) => name && onPick?.(name));
  const ready = useEffectEvent((created: ECharts) => onReady?.(created));
  const paint = useEffectEvent((what: Draw = draw) => {
    chart.current?.setOption(optionAt(what, chart.current.getWidth()), { notMerge: true });
  });

  useEffect(() => {
    const created = init(element.current, null, { renderer: 'canvas' });
    const dom = created.getDom();
    const observer = new ResizeObserver(() => {
      if (dom.clientWidth === created.getWidth() && dom.clientHeight === created.getHeight()) return;
      created.resize();
      paint();
    });
    observer.observe(dom);
    created.on('click', ({ name }) => void pick(name));
    // A canvas has no elements, so this is the only way for a script to read what is drawn.
    Object.assign(dom, { chart: created });
    chart.current = created;
    ready(created);
    return (): void => {
      observer.disconnect();
      created.dispose();
    };
  }, []);

  useEffect(() => paint(draw), [draw]);

  return <div ref={element} role="img" aria-label={label} className="size-full overflow-hidden" />;
}
