// Load this lazily: ECharts outweighs the rest of the dashboard.
import { LineChart, type LineSeriesOption } from 'echarts/charts';
import {
  GridComponent,
  type GridComponentOption,
  TooltipComponent,
  type TooltipComponentOption,
} from 'echarts/components';
import { type ComposeOption, type ECharts, init, use as register } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { SVGRenderer } from 'echarts/renderers';
import { type ReactNode, useEffect, useRef } from 'react';

register([LineChart, GridComponent, TooltipComponent, LabelLayout, SVGRenderer]);

export type ChartOption = ComposeOption<LineSeriesOption | GridComponentOption | TooltipComponentOption>;

/** Fills its parent. */
export function Chart({ option, label }: { option: ChartOption; label: string }): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);

  useEffect(() => {
    const created = init(element.current, null, { renderer: 'svg' });
    const observer = new ResizeObserver(() => created.resize());
    observer.observe(created.getDom());
    chart.current = created;
    return (): void => {
      observer.disconnect();
      created.dispose();
    };
  }, []);

  useEffect(() => {
    chart.current?.setOption(option, { replaceMerge: 'series' });
  }, [option]);

  return <div ref={element} role="img" aria-label={label} className="size-full overflow-hidden" />;
}
