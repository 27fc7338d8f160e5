// Load this lazily: ECharts outweighs the rest of the dashboard.
import { CustomChart, type CustomSeriesOption, LineChart, type LineSeriesOption } from 'echarts/charts';
import {
  GridComponent,
  type GridComponentOption,
  TooltipComponent,
  type TooltipComponentOption,
} from 'echarts/components';
import { type ComposeOption, type ECharts, init, use as register } from 'echarts/core';
import { LabelLayout } from 'echarts/features';
import { SVGRenderer } from 'echarts/renderers';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { commonOption } from './style.ts';

register([LineChart, CustomChart, GridComponent, TooltipComponent, LabelLayout, SVGRenderer]);

export type ChartOption = ComposeOption<
  LineSeriesOption | CustomSeriesOption | GridComponentOption | TooltipComponentOption
>;

/** What a custom series draws for one datum. */
export type Drawing = ReturnType<NonNullable<CustomSeriesOption['renderItem']>>;

interface Props {
  option: ChartOption;
  label: string;
  /** Called with the `name` of a datum that was clicked. */
  onPick?(name: string): void;
}

/** Fills its parent. */
export function Chart({ option, label, onPick }: Props): ReactNode {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<ECharts>(null);
  const pick = useEffectEvent((name: string) => name && onPick?.(name));

  useEffect(() => {
    const created = init(element.current, null, { renderer: 'svg' });
    const observer = new ResizeObserver(() => created.resize());
    observer.observe(created.getDom());
    created.on('click', ({ name }) => void pick(name));
    chart.current = created;
    return (): void => {
      observer.disconnect();
      created.dispose();
    };
  }, []);

  useEffect(() => {
    chart.current?.setOption({ ...commonOption(), ...option }, { replaceMerge: 'series' });
  }, [option]);

  return <div ref={element} role="img" aria-label={label} className="size-full overflow-hidden" />;
}
