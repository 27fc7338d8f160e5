// How many results there are, by date, hardware and model.
import type { EChartsOption } from 'echarts';
import { type ReactNode, useCallback, useMemo } from 'react';
import { labelOf, type Names } from '../../../../core/dashboard/names.ts';
import { hardwareColor } from '../../../../core/dashboard/palette.ts';
import type { Volume } from '../../../../core/data/registry.ts';
import { formatCount, plural } from '../../../../core/format.ts';
import { valueAxis } from '../../../charts/axis.ts';
import { themeColor, tooltip } from '../../../charts/style.ts';
import { ChartPanel } from '../../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../../dashboard/export-menu.tsx';
import { NoResults } from '../../../dashboard/no-results.tsx';
import type { Picture } from '../../../dashboard/picture.ts';
import { Plot } from '../../../dashboard/plot.tsx';
import { Segments } from '../../../dashboard/toggles.tsx';
import { oneOf, useView } from '../../../dashboard/view.ts';
import { SelectField } from '../../../form/fields.tsx';
import { useTheme } from '../../../shell/theme.ts';
import { Pending } from '../../../ui/states.tsx';
import { useVolume } from '../queries.ts';
import { Matrix } from './matrix.tsx';
import {
  countsOver,
  type Facet,
  groupsOf,
  keyOf,
  likeliestPeriod,
  type Period,
  periodOf,
  periodsOf,
  type Row,
  totalOf,
} from './tally.ts';

const PERIODS: Record<Period, string> = { day: 'Day', week: 'Week', month: 'Month' };
const FACETS: Record<Facet, string> = { gpu: 'Hardware', model: 'Model' };
const MOST_IN_TOOLTIP = 10;

const optionsOf = <Key extends string>(labels: Record<Key, string>): { key: Key; label: string }[] =>
  (Object.keys(labels) as Key[]).map((key) => ({ key, label: labels[key] }));

function barsOf(rows: Row[], period: Period, color: string, names: Names): EChartsOption {
  const periods = periodsOf(rows, period);
  const { axisLabel, axisLine, axisTick } = valueAxis();
  function about(name: string): HTMLElement {
    const within = rows.filter(({ date }) => date !== null && periodOf(date, period) === name);
    const groups = groupsOf(within, 'gpu').slice(0, MOST_IN_TOOLTIP);
    return tooltip(
      `${period === 'week' ? 'Week of ' : ''}${name}: ${plural(totalOf(within), 'result')}`,
      groups.map(([key, some]) => [labelOf(names, 'gpu', key), formatCount(totalOf(some))]),
    );
  }
  return {
    grid: { left: 64, right: 24, top: 16, bottom: 32 },
    xAxis: { type: 'category', data: periods, axisLine, axisTick, axisLabel: { ...axisLabel, formatter: String } },
    yAxis: { ...valueAxis({ formatter: formatCount }), name: 'Results', nameGap: 48, minInterval: 1 },
    tooltip: { trigger: 'axis', formatter: (at): HTMLElement => about([at].flat()[0]?.name ?? '') },
    series: [{ type: 'bar', data: countsOver(periods, rows, period), color, barMaxWidth: 40 }],
  } as EChartsOption;
}

function sheetOf(rows: Row[], credits: string[], names: Names): Sheet {
  return {
    headings: ['Date', 'Hardware', 'Model', 'Results', 'Credit'],
    rows: rows.map(({ date, hardware, model, results, is_own }) => [
      ...[date ?? undefined, labelOf(names, 'gpu', hardware), labelOf(names, 'model', model), results],
      is_own ? 'Measured by Pitwall' : credits.join('; '),
    ]),
  };
}

function Volumes({ volume, names }: { volume: Volume; names: Names }): ReactNode {
  const [[view, change], theme] = [useView(), useTheme()];
  const chosen = (facet: Facet): string | undefined =>
    volume.rows.map((row) => keyOf(row, facet)).find((key) => key === view[facet]);
  const [gpu, model] = [chosen('gpu'), chosen('model')];
  const rows = useMemo(
    () =>
      volume.rows.filter(
        (row) => (gpu ?? keyOf(row, 'gpu')) === keyOf(row, 'gpu') && (model ?? row.model) === row.model,
      ),
    [volume, gpu, model],
  );
  const period = oneOf(view.per, ['day', 'week', 'month']) ?? likeliestPeriod(rows);
  const facet = oneOf(view.by, ['gpu', 'model']) ?? 'gpu';
  const draw = useCallback(
    () => barsOf(rows, period, gpu ? hardwareColor(gpu, names, theme) : themeColor('muted'), names),
    [rows, period, gpu, names, theme],
  );
  const undated = totalOf(rows.filter(({ date }) => date === null));
  const title = `Results by ${period}`;
  const of = [gpu && labelOf(names, 'gpu', gpu), model && labelOf(names, 'model', model)].filter(Boolean);
  const subtitle = [...of, `${plural(totalOf(rows), 'result')}, with evals and failures`].join(' · ');
  const notes = undated > 0 ? [`Left out, with no date: ${plural(undated, 'result')}. The table counts them.`] : [];
  const { credits } = volume;
  return (
    <>
      <ChartPanel
        {...{ title, subtitle, notes, credits }}
        actions={
          <>
            <Segments
              label="Period"
              options={optionsOf(PERIODS)}
              value={period}
              onChange={(per): void => change({ per })}
            />
            <ExportMenu
              name="volume"
              picture={(): Picture => ({ title, subtitle, draw, notes, credits, height: 400 })}
              sheet={(): Sheet => sheetOf(rows, credits, names)}
            />
          </>
        }
      >
        <div className="h-64">
          <Plot draw={draw} label={`${title}: ${subtitle}`} />
        </div>
        <div className="grid grid-cols-2 gap-3 border-t px-4 py-3 md:grid-cols-4">
          {optionsOf(FACETS).map(({ key: one, label }) => (
            <SelectField
              key={one}
              label={label}
              value={chosen(one) ?? ''}
              onChange={({ target }): void => change({ [one]: target.value || undefined })}
            >
              <option value="">All</option>
              {groupsOf(volume.rows, one).map(([key]) => (
                <option key={key} value={key}>
                  {labelOf(names, one, key)}
                </option>
              ))}
            </SelectField>
          ))}
        </div>
      </ChartPanel>
      <ChartPanel
        title="Results by hardware and model"
        credits={[]}
        actions={
          <Segments label="Rows" options={optionsOf(FACETS)} value={facet} onChange={(by): void => change({ by })} />
        }
      >
        <Matrix rows={rows} facet={facet} names={names} />
      </ChartPanel>
    </>
  );
}

export function VolumeTab({ names }: { names: Names }): ReactNode {
  const query = useVolume();
  if (!query.data) return <Pending what="The volume of results" query={query} />;
  return query.data.rows.length === 0 ? <NoResults what="results" /> : <Volumes volume={query.data} names={names} />;
}
