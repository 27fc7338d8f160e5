// Which curves share a chart. A curve is one series as one run measured it.
import { collect } from '../../core/dashboard/collect.ts';
import type { Point, Series } from '../../core/dashboard/curves.ts';
import { type Edition, editionsOf } from '../../core/dashboard/editions.ts';
import { labelOf, type Names, seriesLabels, workloadName } from '../../core/dashboard/names.ts';
import { hardwareColor, inOrder, type Shape, shapeOf } from '../../core/dashboard/palette.ts';
import { groupBy } from '../../core/lists.ts';
import { dashesOf } from '../../core/strokes.ts';
import { listSome } from '../../core/text.ts';
import type { Chosen } from './chosen.ts';
import { type Ink, inksOf } from './lanes.ts';
import { distinct, shortId } from './parts.ts';

/** More than this on one chart cannot be followed by eye. */
const MOST_CURVES = 12;

export interface Curve extends Edition {
  series: Series;
  label: string;
}

export interface DrawnCurve extends Curve {
  /** From 1. It stands at the end of the line, so that no colour is needed. */
  number: number;
  ink: Ink;
  shape: Shape;
  dashes: number[];
}

export interface Panel {
  title: string;
  /** Other charts hold more curves of its title. */
  isPart: boolean;
  curves: DrawnCurve[];
  /** Earlier runs of its series, for which the chart has no room. */
  older: Curve[];
}

type Editions = (series: Series) => Edition[];

/** Published series share a chart by model and workload. The user's join those, and have one for each workload. */
function gather(all: readonly Series[]): Series[][] {
  const sliceOf = ({ model, workload }: Series): string => `${workload} ${model}`;
  const own = all.filter(({ origin }) => origin === 'own');
  const shared = [...groupBy(all, sliceOf).values()].filter((some) => some.some(({ origin }) => origin !== 'own'));
  const apart = [...groupBy(own, ({ workload }) => workload).values()].filter(
    (some) => !shared.some((others) => some.every((series) => others.includes(series))),
  );
  const byName = (a: Series[], b: Series[]): number =>
    Number(b[0]?.origin === 'own') - Number(a[0]?.origin === 'own') ||
    `${a[0]?.model} ${a[0]?.workload}`.localeCompare(`${b[0]?.model} ${b[0]?.workload}`);
  return [...apart, ...shared.sort(byName)];
}

/** By precision, and then in equal parts. A few of the user's series stay beside each part. */
function split(all: Series[]): { series: Series[]; part: string }[] {
  if (all.length <= MOST_CURVES) return [{ series: all, part: '' }];
  const own = all.filter(({ origin }) => origin === 'own');
  const kept = own.length <= MOST_CURVES / 3 ? own : [];
  const rest = all.filter((series) => !kept.includes(series));
  return [...groupBy(rest, ({ precision }) => `${precision}`).values()].flatMap((some) => {
    const parts = Math.ceil(some.length / (MOST_CURVES - kept.length));
    const edge = (at: number): number => Math.ceil((at * some.length) / parts);
    return Array.from({ length: parts }, (_, at) => ({
      series: [...kept, ...some.slice(edge(at), edge(at + 1))],
      part: parts > 1 ? ` (${at + 1} of ${parts})` : '',
    }));
  });
}

function titleOf(all: readonly Series[], names: Names): string {
  const models = listSome(distinct(all.map(({ model }) => labelOf(names, 'model', model))), 3);
  const published = all.filter(({ origin }) => origin !== 'own');
  const [precision, other] = new Set((published.length > 0 ? published : all).map((series) => series.precision));
  const shared = precision && other === undefined ? labelOf(names, 'precision', precision) : null;
  return [models, shared, workloadName(all[0] as Series, names)].filter(Boolean).join(' · ');
}

function editionName(edition: Edition, siblings: readonly Edition[], { sources }: Chosen): string {
  const labelFor = ({ run_id }: Edition): string | null => sources.find(({ id }) => id === run_id)?.label ?? null;
  const tellsApart = (say: (one: Edition) => string | null): boolean =>
    distinct(siblings.map(say)).length === siblings.length;
  const byId = ({ run_id }: Edition): string => `run ${shortId(run_id)}`;
  const hasOneDay = new Set(siblings.map(({ date }) => date)).size === 1;
  const ways = [
    labelFor,
    ({ date }: Edition): string | null => date,
    ...(hasOneDay ? [(one: Edition): string => labelFor(one) ?? byId(one)] : []),
  ];
  return ways.find(tellsApart)?.(edition) ?? [edition.date, byId(edition)].filter(Boolean).join(', ');
}

function panelOf(all: Series[], part: string, editions: Editions, chosen: Chosen): Panel {
  const { names } = chosen;
  const labels = seriesLabels(all, names);
  const hasRoom = all.flatMap(editions).length <= MOST_CURVES;
  const curvesOf = (series: Series): Curve[] =>
    editions(series).map((edition, _, siblings) => {
      const label = labels.get(series.key) as string;
      const isPlain = siblings.length === 1 || (!hasRoom && edition === siblings.at(-1));
      return { ...edition, series, label: isPlain ? label : `${label} · ${editionName(edition, siblings, chosen)}` };
    });
  const bySeries = all.map(curvesOf);
  const drawn = bySeries.flatMap((curves) => (hasRoom ? curves : curves.slice(-1)));
  const shades = inksOf(drawn.map(({ series }) => series.hardware));
  const curves = drawn.map((curve, at) => {
    const { origin, hardware, precision } = curve.series;
    const usual = { light: hardwareColor(hardware, names, 'light'), dark: hardwareColor(hardware, names, 'dark') };
    const ink = origin === 'own' ? (shades[at] as Ink) : usual;
    const twins = drawn.slice(0, at).filter(({ series }) => series.hardware === hardware).length;
    return { ...curve, number: at + 1, ink, shape: shapeOf(precision, names), dashes: dashesOf(twins) };
  });
  const older = hasRoom ? [] : bySeries.flatMap((some) => some.slice(0, -1));
  return { title: titleOf(all, names) + part, isPart: part !== '', curves, older };
}

export function panelsOf(chosen: Chosen): Panel[] {
  const swept = chosen.results.filter(({ kind }) => kind === 'sweep');
  const { series, points } = collect(swept, chosen.registry);
  const all = editionsOf({ points, runs: chosen.sources });
  // A run that only added to a curve holds the points of the one before.
  const editions: Editions = ({ key }) =>
    (all.get(key) ?? []).filter((one, at, some) => !some[at + 1]?.points.includes(one.points[0] as Point));
  return gather(inOrder(series, chosen.names))
    .flatMap(split)
    .map(({ series: some, part }) => panelOf(some, part, editions, chosen));
}
