// The trend's chart.
import type { EChartsOption, SeriesOption, XAXisComponentOption } from 'echarts';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { symbolOf } from '../../../core/dashboard/palette.ts';
import { tagOf } from '../../../core/dashboard/trend/versions.ts';
import { oneLine } from '../../../core/text.ts';
import { logTicks } from '../../../core/ticks.ts';
import { valueAxis } from '../../charts/axis.ts';
import type { Drawing } from '../../charts/chart.tsx';
import { dayAxis } from '../../charts/day-axis.ts';
import type { Draw } from '../../charts/plot.tsx';
import { themeColor, tooltip } from '../../charts/style.ts';
import { isRegression, isRough, type Line, type Mark, marksOf, type Scene } from './lines.ts';
import { changeInWords, VERDICTS, valueInWords } from './words.ts';

const DOWN = 'path://M0 0h12L6 10z';
/** Past this many, markers would hide the lines. */
const CROWD = 400;
const CAP = 4;

type Across = (mark: Mark) => number;

/** Only the versions that a drawn series has. Where they are of several engines, each says whose it is. */
function versionAxis({ trend, shown }: Scene, names: Names, width: number): [XAXisComponentOption, Across] {
  const used = [...new Set(marksOf(shown).map(({ step }) => step.slot as number))].sort((a, b) => a - b);
  const slots = used.flatMap((at) => trend.slots[at] ?? []);
  const isMixed = new Set(slots.map(({ framework }) => framework)).size > 1;
  const labels = slots.map(({ framework, label }) =>
    oneLine(isMixed ? `${labelOf(names, 'framework', framework)} ${label}` : label, 44),
  );
  const isTight = labels.some((label) => 7 * label.length > (width - 80) / labels.length);
  const { axisLabel, axisLine, axisTick } = valueAxis();
  const look = {
    ...axisLabel,
    interval: 0,
    rotate: isTight ? 40 : 0,
    formatter: (_: string, at: number): string => labels[at] ?? '',
  };
  const axis = { type: 'category', data: used.map(String), axisLine, axisTick, axisLabel: look };
  return [axis as XAXisComponentOption, ({ step }): number => used.indexOf(step.slot as number)];
}

/** One very wide interval would flatten every line, so it runs off the top. */
function linearAxis(marks: Mark[], formatter: (value: number) => string): ReturnType<typeof valueAxis> {
  const max = 2 * marks.reduce((most, { value = 0 }) => Math.max(most, value), 0);
  const isCut = marks.some(({ step }) => (step.interval?.[1] ?? 0) > max);
  return isCut ? { ...valueAxis({ formatter, showMaxLabel: false }), max } : valueAxis({ formatter });
}

function logAxis(marks: Mark[], formatter: (value: number) => string): ReturnType<typeof valueAxis> {
  const values = marks.flatMap(({ value, step }) => (value ? [value, ...(step.interval ?? [])] : []));
  if (values.length === 0) return valueAxis({ formatter });
  const [min, max] = [values.reduce((a, b) => Math.min(a, b)) / 1.15, values.reduce((a, b) => Math.max(a, b)) * 1.15];
  const customValues = logTicks(min, max);
  const axis = valueAxis({ formatter, customValues });
  return { ...axis, type: 'log', min, max, axisTick: { show: false, customValues } } as unknown as typeof axis;
}

function lineOf({ member: { label, look }, marks }: Line, across: Across, size: number): SeriesOption {
  const hollow = { color: themeColor('panel'), borderColor: look.color, borderWidth: 1.5 };
  return {
    ...{
      type: 'line',
      name: label,
      color: look.color,
      symbol: symbolOf(look.shape),
      symbolSize: size,
      showAllSymbol: true,
    },
    lineStyle: { width: 1.75, type: look.dashes.length > 0 ? look.dashes : 'solid' },
    emphasis: { focus: 'series' },
    data: marks.map((mark) => ({
      name: mark.step.id,
      value: [across(mark), mark.value ?? null],
      ...(isRough(mark) && { itemStyle: hollow }),
    })),
  } as SeriesOption;
}

function barsOf({ member, marks }: Line, across: Across): SeriesOption[] {
  const data = marks.flatMap((mark) => (mark.step.interval ? [[across(mark), ...mark.step.interval]] : []));
  const bars: SeriesOption = {
    ...{ type: 'custom', silent: true, clip: true, data, encode: { x: 0, y: [1, 2] } },
    renderItem(_, { value, coord }): Drawing {
      const [[x = 0, low], [, high]] = [coord([value(0), value(1)]), coord([value(0), value(2)])];
      const pathData = `M${x} ${low}V${high}M${x - CAP} ${low}h${2 * CAP}M${x - CAP} ${high}h${2 * CAP}`;
      return { type: 'path', shape: { pathData }, style: { stroke: member.look.color, fill: 'none', opacity: 0.7 } };
    },
  };
  return data.length > 0 ? [bars] : [];
}

function dropsOf(marks: Mark[], across: Across, areRegressions: boolean): SeriesOption {
  const color = themeColor(areRegressions ? 'bad' : 'muted');
  const own = marks.filter((mark) => mark.drop && isRegression(mark) === areRegressions);
  const lost = own.filter((mark) => areRegressions && mark.drop?.change === null);
  return {
    ...{ type: 'scatter', name: areRegressions ? 'Regressions' : 'Other drops', z: 5 },
    ...{ symbol: DOWN, symbolSize: areRegressions ? 12 : 9, symbolOffset: [0, -14] },
    itemStyle: { color: areRegressions ? color : themeColor('panel'), borderColor: color, borderWidth: 1, opacity: 1 },
    data: own.flatMap((mark) =>
      mark.value === undefined ? [] : { name: mark.step.id, value: [across(mark), mark.value] },
    ),
    // Such a run has no value to be drawn at.
    markLine: {
      ...{ symbol: ['none', 'arrow'], symbolRotate: 180, label: { show: false }, lineStyle: { color, type: 'dotted' } },
      data: lost.map((mark) => ({ name: mark.step.id, xAxis: across(mark) })),
    },
  } as SeriesOption;
}

function tipOf(mark: Mark, scene: Scene): HTMLElement {
  const { step, drop, member } = mark;
  const rows: [string, string][] = [[step.date, valueInWords(mark, scene)]];
  if (step.version) rows.push(['Version', oneLine(tagOf(step.version), 40)]);
  if (drop) rows.push([VERDICTS[drop.verdict], changeInWords(drop)]);
  return tooltip(member.label, rows);
}

export function drawOf(scene: Scene, names: Names, isLog: boolean): Draw {
  const marks = marksOf(scene.shown);
  const byId = new Map(marks.map((mark) => [mark.step.id, mark]));
  const byDate = (): [XAXisComponentOption, Across] => [
    dayAxis(marks.flatMap(({ step, value, drop }) => (value !== undefined || drop ? step.time : []))),
    ({ step }): number => step.time,
  ];
  return (width): EChartsOption => {
    const [xAxis, across] = scene.trend.by === 'version' ? versionAxis(scene, names, width) : byDate();
    const formatter = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 4 });
    const yAxis = isLog ? logAxis(marks, formatter) : linearAxis(marks, formatter);
    return {
      useUTC: true,
      grid: { left: 12, right: 32, top: 40, bottom: 8, containLabel: true },
      xAxis,
      yAxis: {
        ...yAxis,
        name: scene.unit,
        nameLocation: 'end',
        nameGap: 18,
        nameTextStyle: { ...yAxis.nameTextStyle, align: 'left' },
      },
      tooltip: {
        trigger: 'item',
        formatter(hovered): HTMLElement | string {
          const mark = byId.get([hovered].flat()[0]?.name ?? '');
          return mark ? tipOf(mark, scene) : '';
        },
      },
      series: [
        ...scene.shown.map((line) => lineOf(line, across, marks.length > CROWD ? 4 : 7)),
        ...scene.shown.flatMap((line) => barsOf(line, across)),
        dropsOf(marks, across, false),
        dropsOf(marks, across, true),
      ],
    };
  };
}
