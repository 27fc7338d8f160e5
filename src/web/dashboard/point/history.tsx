import type { EChartsOption } from 'echarts';
import { type ReactNode, useMemo } from 'react';
import type { CurveRun, Point } from '../../../core/dashboard/curves.ts';
import { byAge, creditsOf } from '../../../core/dashboard/editions.ts';
import { formatMeasure, type Measure, measured, unitOf } from '../../../core/dashboard/measures.ts';
import { symbolOf } from '../../../core/dashboard/palette.ts';
import { rateOf } from '../../../core/dashboard/rates.ts';
import { configurationOf } from '../../../core/dashboard/trend/configuration.ts';
import { timeOf } from '../../../core/dashboard/trend/time.ts';
import { ABSENT, formatLoad, plural } from '../../../core/format.ts';
import { valueAxis } from '../../charts/axis.ts';
import { dayAxis } from '../../charts/day-axis.ts';
import { Plot } from '../../charts/plot.tsx';
import { tooltip } from '../../charts/style.ts';
import { Problem } from '../../ui/states.tsx';
import type { Member } from '../cast.ts';
import { historyAsk, useCurves } from '../data.ts';
import { ExportMenu, type Sheet } from '../export-menu.tsx';
import type { Field } from '../field.ts';
import type { Picture } from '../picture.ts';
import { Note, Section } from './section.tsx';

interface Props {
  point: Point;
  member: Member;
  field: Pick<Field, 'names' | 'terms' | 'curves'>;
  measure: Measure;
}

interface Mark {
  point: Point;
  time: number;
  value: number;
}

function optionOf(marks: Mark[], { point, member, measure }: Props): EChartsOption {
  const unit = unitOf(measure, [member.series]);
  const { color, shape } = member.look;
  return {
    useUTC: true,
    grid: { left: 8, right: 16, top: 12, bottom: 4, containLabel: true },
    xAxis: dayAxis(marks.map(({ time }) => time)),
    yAxis: valueAxis({ formatter: (value): string => value.toLocaleString('en-US', { maximumSignificantDigits: 4 }) }),
    tooltip: {
      trigger: 'axis',
      formatter(hovered): HTMLElement {
        const mark = marks[[hovered].flat()[0]?.dataIndex ?? 0] as Mark;
        const rows: [string, string][] = [[unit, formatMeasure(mark.value)]];
        return tooltip(mark.point.date ?? '', [...rows, ['Version', mark.point.version ?? ABSENT]]);
      },
    },
    series: {
      ...{ type: 'line', color, symbol: symbolOf(shape), showAllSymbol: true },
      data: marks.map((mark) => ({ value: [mark.time, mark.value], symbolSize: mark.point.id === point.id ? 13 : 6 })),
    },
  };
}

/** The same configuration under the same load, on every date that the hub has. */
export function History(props: Props): ReactNode {
  const { point, member, field, measure } = props;
  const { series, label } = member;

  // An overlay's key is that of its stored twin, behind a mark.
  const key = series.origin === 'overlay' ? series.key.slice(1) : series.key;
  const { data, error } = useCurves(historyAsk({ ...series, key }));

  const runs: CurveRun[] = [...(data?.runs ?? []), ...field.curves.runs.filter(({ id }) => id === point.run_id)];
  const stored = (data?.points ?? []).filter((one) => configurationOf(one) === configurationOf(point));
  const alike = [...stored.filter(({ id }) => id !== point.id && `o${id}` !== point.id), point].sort(byAge(runs));
  const rate = rateOf(series, point.figures, field.terms, field.names);
  const marks = alike.flatMap((one): Mark[] => {
    const value = measured(measure, one, rate, series);
    const run = runs.find(({ id }) => id === one.run_id);
    return one.date && value !== undefined ? [{ point: one, time: timeOf(one.date, run), value }] : [];
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: `marks` is made anew from these on each render.
  const draw = useMemo(() => (): EChartsOption => optionOf(marks, props), [data, point, member, measure, field.terms]);

  const heading = `${measure.title} (${unitOf(measure, [series])})`;
  const undated = alike.filter(({ date }) => !date).length;
  const lacking = alike.length - undated - marks.length;
  const notes = [
    undated > 0 && `Left out: ${plural(undated, 'undated result')}.`,
    lacking > 0 && `Left out: ${plural(lacking, 'result')} without this figure.`,
  ].filter((note) => typeof note === 'string');
  const subtitle = [label, formatLoad(point), point.parallelism].filter(Boolean).join(' · ');
  const picture = (): Picture => ({ title: heading, subtitle, draw, height: 400, notes, credits: creditsOf({ runs }) });
  const sheet = (): Sheet => ({
    headings: ['Configuration', 'Date', heading, 'Version', 'Run', 'Credit'],
    rows: marks.map(({ point: one, value }) => {
      const credit = runs.find(({ id }) => id === one.run_id)?.credits.join('; ');
      return [subtitle, one.date, value, one.version, one.run_id, credit];
    }),
  });

  const isDrawn = marks.length > 1;
  return (
    <Section
      title="History"
      aside={isDrawn && <ExportMenu name={`history ${subtitle}`} picture={picture} sheet={sheet} />}
    >
      <Problem error={data ? null : error} />
      {!data && !error && <Note>Loading…</Note>}
      {data && isDrawn && (
        <div className="h-44">
          <Plot draw={draw} label={`${heading} on ${plural(marks.length, 'run')}`} />
        </div>
      )}
      {data && (
        <Note>
          {isDrawn
            ? `${heading}, in ${plural(marks.length, 'run')} of this configuration and load.${point.date ? ' The large mark is this one.' : ''}`
            : 'Fewer than two dated runs have this configuration and load.'}{' '}
          {notes.join(' ')}
        </Note>
      )}
    </Section>
  );
}
