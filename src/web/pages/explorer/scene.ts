// From a link and its data to what is on the chart. Each step is kept for as long as its inputs stand.
import { useMemo } from 'react';
import type { Series } from '../../../core/dashboard/curves.ts';
import { groupBy } from '../../../core/lists.ts';
import { type Member, useCast } from '../../dashboard/cast.ts';
import type { Field } from '../../dashboard/field.ts';
import { type ChangeView, oneOf, type View } from '../../dashboard/view.ts';
import { useTheme } from '../../shell/theme.ts';
import { type Axes, axesOf } from './axes.ts';
import { datesOf, editionsOn, MOST_COMPARED } from './compare.ts';
import { type Filter, filtersOf } from './facets.ts';
import { type Frame, frameOf, isWide, spanOf } from './frame.ts';
import { type Drawing, dotsOf, LABELS } from './option.ts';
import { ranked, selectionOf } from './selection.ts';
import { acrossDates, apartByOffload, strandsOf } from './strands.ts';
import { traceOf } from './traces.ts';
import { type Histories, useHistories } from './use-histories.ts';

export interface Scene {
  /** Every series that could be drawn. */
  cast: Member[];
  /** Those that are switched on. */
  shown: Series[];
  /** The keys of those that the filters leave a point. */
  present: ReadonlySet<string>;
  filters: Filter[];
  axes: Axes;
  drawing: Drawing;
  frame: Frame;
  isZoomed: boolean;
  /** Empty unless dates are compared. */
  dates: string[];
  histories: Histories;
  missed: string[];
}

/** What each part of the page is handed. */
export interface Props {
  field: Field;
  scene: Scene;
  view: View;
  change: ChangeView;
}

const SCALES = ['none', 'x', 'y', 'xy'] as const;

export function useScene(view: View, { curves, names, terms, catalog, others }: Field): Scene {
  const { x, y, gpus, tp, split, offload, series, mine, zoom } = view;
  const [theme, cast] = [useTheme(), useCast(curves.series, names, others)];
  const dates = useMemo(() => datesOf(view.dates), [view.dates]);

  const filtered = useMemo(() => {
    const found = filtersOf({ gpus, tp, split, offload }, curves.points);
    const passed = curves.points.filter(found.passes);
    const points = groupBy(passed, (point) => point.series);
    return { ...found, points, present: new Set(points.keys()), best: ranked(curves.series, passed) };
  }, [gpus, tp, split, offload, curves]);

  const chosen = useMemo(() => {
    const latest = catalog.latest_sweep?.series.map(({ key }) => key) ?? [];
    const { keys, missed } = selectionOf({ series, mine }, { ...curves, best: filtered.best, latest, names });
    const kept = new Set([...keys].slice(0, dates.length > 0 ? MOST_COMPARED : undefined));
    const members = cast.filter((member) => kept.has(member.series.key));
    return { members, shown: members.map((member) => member.series), missed };
  }, [series, mine, curves, filtered, catalog, names, cast, dates]);

  const histories = useHistories(dates.length > 0 ? chosen.shown.filter(({ origin }) => origin !== 'overlay') : []);
  const editions = dates.length > 0 ? histories.editions : null;
  const axes = useMemo(() => axesOf({ x, y }, curves), [x, y, curves]);

  const [isHighContrast, isApart] = [view.contrast === '1', view.apart === '1'];
  const traces = useMemo(() => {
    const { members } = chosen;
    // Where the dash tells the date, only colour and the names are left to tell the series.
    const isMuddled = editions !== null && new Set(members.map(({ look }) => look.color)).size < members.length;
    const context = { names, theme, isHighContrast: isHighContrast || isMuddled };
    const strands = strandsOf(members, filtered.points, context).flatMap((strand) => {
      const own = editions?.get(strand.id);
      if (!own) return isApart ? apartByOffload(strand) : [strand];
      const dated = editionsOn(own, dates).map((one) => ({ ...one, points: one.points.filter(filtered.passes) }));
      return acrossDates(strand, dated, members.length === 1);
    });
    return strands.map((strand) => traceOf(strand, { ...axes, terms, names }));
  }, [chosen, filtered, editions, dates, axes, terms, names, theme, isHighContrast, isApart]);

  const [labels, isFrontierOnly] = [oneOf(view.labels, LABELS) ?? LABELS[0], view.best === '1'];
  const drawing = useMemo(
    () => ({ traces, x: axes.x, y: axes.y, labels, isFrontierOnly }),
    [traces, axes, labels, isFrontierOnly],
  );

  const log = view.log === '1' ? 'y' : oneOf(view.log, SCALES);
  const whole = useMemo(() => {
    const dots = dotsOf(drawing);
    const [across, up] = (['x', 'y'] as const).map((side) => {
      const values = dots.map((dot) => dot[side]);
      // Where less is better, a few poor points would flatten all the good ones.
      return spanOf(values, log ? log.includes(side) : drawing[side].better === 'lower' && isWide(values));
    });
    return { x: across, y: up } as Frame;
  }, [drawing, log]);
  const frame = useMemo(() => frameOf(zoom, whole), [zoom, whole]);

  const { filters, present } = filtered;
  const missed = [...axes.missed, ...filtered.missed, ...chosen.missed];
  const isZoomed = frame !== whole;
  return { cast, shown: chosen.shown, present, filters, axes, drawing, frame, isZoomed, dates, histories, missed };
}
