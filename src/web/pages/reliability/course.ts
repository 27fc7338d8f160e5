// A strip for each row, with a column for each day or week that had jobs.
import { type Days, isWithin, stepsOf, totalsOf } from '../../../core/dashboard/reliability/periods.ts';
import type { Count } from '../../../core/dashboard/reliability/schema.ts';
import { formatPortion } from '../../../core/format.ts';
import type { Drawing } from '../../charts/chart.tsx';
import type { Draw } from '../../charts/plot.tsx';
import { rowFrame } from '../../charts/ranking.ts';
import { themeColor, tooltip } from '../../charts/style.ts';
import { countText, daysText, type Row } from './ledger.ts';

export interface Cell extends Count {
  row: Row;
  step: Days;
  /** Its column and its row. */
  place: [number, number];
}

export function cellsOf(rows: readonly Row[], days: Days): Cell[] {
  const steps = stepsOf(days);
  return rows.flatMap((row, y) =>
    steps.flatMap((step, x) =>
      totalsOf(row.days.filter((count) => isWithin(count, step)))
        .filter(({ total }) => total > 0)
        .map((count): Cell => ({ ...count, row, step, place: [x, y] })),
    ),
  );
}

export function drawCourse(rows: readonly Row[], cells: readonly Cell[], days: Days): Draw {
  const steps = stepsOf(days);
  return (width) => ({
    ...rowFrame(
      rows.map(({ label }) => label),
      rows.map((row) => `${formatPortion(row.rate)} · ${countText(row)}`),
      width,
    ),
    xAxis: {
      type: 'category',
      data: steps.map(({ from }) => from),
      axisTick: { show: false },
      axisLine: { show: false },
      axisLabel: {
        color: themeColor('muted'),
        hideOverlap: true,
        alignMinLabel: width < 640 && steps.length > 7 ? 'left' : undefined,
        padding: [0, 12],
      },
    },
    tooltip: {
      formatter(hit): HTMLElement {
        const cell = cells[[hit].flat()[0]?.dataIndex ?? 0] as Cell;
        return tooltip(cell.row.label, [
          [daysText(cell.step), `${formatPortion(cell.successes / cell.total)} · ${countText(cell)}`],
        ]);
      },
    },
    series: [
      {
        type: 'custom',
        id: 'course',
        encode: { x: 0, y: 1 },
        data: cells.map(({ place, successes, total }) => [...place, successes / total]),
        renderItem({ dataIndex }, api): Drawing {
          const { place, row, successes, total } = cells[dataIndex] as Cell;
          const [[x = 0, y = 0], [band = 0]] = [api.coord(place), api.size?.([1, 1]) as number[]];
          const [across, top, height] = [
            Math.max(1, Math.min(64, band - (band > 5 ? 2 : 1))),
            width < 640 ? y - 5 : y - 13,
            width < 640 ? 15 : 26,
          ];
          const part = (share: number, fill: string): object => ({
            type: 'rect',
            shape: { x: x - across / 2, y: top + height * (1 - share), width: across, height: height * share },
            style: { fill },
          });
          return {
            type: 'group',
            children: [part(1, themeColor('edge')), part(successes / total, row.color)],
          } as Drawing;
        },
      },
    ],
  });
}
