// The chart or its table, with the legend, the notes and the exports.
import { Info } from 'lucide-react';
import { type ReactNode, Suspense, useCallback, useMemo, useState } from 'react';
import { differencesAmong } from '../../../core/dashboard/differences.ts';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { plural } from '../../../core/format.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { choiceInWords, pinnedOf } from '../../dashboard/slice-picker.tsx';
import { Segments } from '../../fields/toggles.tsx';
import { later } from '../../ui/later.ts';
import { Loading } from '../../ui/states.tsx';
import { Chart, ZoomButtons } from './chart.tsx';
import { Dates } from './dates.tsx';
import { Display } from './display.tsx';
import { filtersInWords } from './facets.ts';
import { shareOf } from './frame.ts';
import { Legend } from './legend.tsx';
import { leftOut, notesOf } from './notes.ts';
import { CROWD, dotsOf, optionOf } from './option.ts';
import { PoolHint } from './pool-hint.tsx';
import type { Props, Scene } from './scene.ts';
import { spelled } from './selection.ts';
import { sheetOf } from './sheet.ts';
import type { RunSpan } from './span.ts';
import { type Dot, provenanceOf } from './traces.ts';

const PriceControls = later(async () => (await import('../../dashboard/price-controls.tsx')).PriceControls);
const PointTable = later(async () => (await import('./table.tsx')).PointTable);

const SHOWS = [
  { key: 'chart', label: 'Chart' },
  { key: 'table', label: 'Table' },
] as const;

function whyBlank({ shown, drawing, frame }: Scene, dots: Dot[]): string | null {
  const isInView = (dot: Dot): boolean =>
    (['x', 'y'] as const).every((side) => Math.abs(shareOf(frame[side], dot[side]) - 0.5) <= 0.5);
  if (dots.some(isInView)) return null;
  if (dots.length > 0) return 'No point is in view. Reset the zoom.';
  if (drawing.traces.some(({ lacks }) => lacks.length > 0)) return 'No point has what these axes need.';
  return shown.length > 0 ? 'No point passes the filters and dates.' : 'No series is drawn. Tick one in the legend.';
}

export function Board({ span, ...props }: Props & { span: RunSpan }): ReactNode {
  const { field, scene, view, change } = props;
  const { drawing, frame, histories } = scene;
  const { traces, x, y } = drawing;
  const [spotlit, setSpotlit] = useState<string[] | null>(null);
  const draw = useCallback((width: number) => optionOf(drawing, frame, width), [drawing, frame]);
  const dots = useMemo(() => dotsOf(drawing), [drawing]);
  const drawn = useMemo(() => traces.filter((trace) => trace.dots.length > 0), [traces]);
  const differences = useMemo(
    () =>
      differencesAmong(
        [...new Set(drawn.map(({ series }) => series))],
        field.names,
        dots.map(({ point }) => point),
      ),
    [drawn, dots, field.names],
  );

  const isStale = field.isStale || histories.isPending;
  const isTable = view.show === 'table';
  const title = `${y.title}, against ${x.group === 'Load' ? 'concurrency' : x.group.toLowerCase()}`;
  const source = span.run ? `run ${span.run}` : [span.pool && 'runs pooled', span.date && `as of ${span.date}`];
  const subtitle = [choiceInWords(field), source, filtersInWords(scene.filters)].flat().filter(Boolean).join(' · ');
  const ids = new Set(dots.map(({ point }) => point.run_id));
  const runs = [...field.curves.runs, ...histories.curves.runs].filter(({ id }) => ids.has(id));
  const credits = creditsOf({ runs });
  const [cautions, notes] = [[...differences, ...leftOut(scene, field)], notesOf(scene, field, span)];
  const picture = (): Picture => ({
    ...{ title, subtitle, draw, credits, notes: [...cautions, ...notes] },
    legend: drawn.map(({ label, look, points }) => ({
      label: `${label.replace(` · ${points.at(-1)?.date}`, '')} (${provenanceOf(points)})`,
      look,
    })),
  });
  const pinned = {
    ...{ ...pinnedOf(field), x: x.key, y: y.key, prices: y.needs && field.terms.prices },
    series: spelled(new Set(scene.shown.map(({ key }) => key)), field.curves.series, view),
  };
  const actions = (
    <>
      {!isTable && <ZoomButtons frame={frame} isZoomed={scene.isZoomed} change={change} />}
      <Segments
        label="Show as"
        options={SHOWS}
        value={isTable ? 'table' : 'chart'}
        onChange={(key): void => change({ show: key === 'table' ? key : undefined })}
      />
      <ExportMenu
        name={`${field.choice.slice.model} ${field.choice.slice.workload} ${y.key} ${x.key}`}
        pinned={pinned}
        {...(!isStale && { picture, sheet: (): Sheet => sheetOf(drawing, runs, field.terms) })}
      />
    </>
  );
  return (
    <ChartPanel {...{ title, subtitle, actions, notes, credits, isStale }}>
      {scene.dates.length > 0 && <Dates {...props} />}
      <div className="grid grid-cols-1 lg:grid-cols-[minmax(0,1fr)_19rem]">
        <div className="min-w-0 lg:min-h-[26rem]">
          {isTable ? (
            <Suspense fallback={<Loading />}>
              <PointTable drawing={drawing} view={view} change={change} />
            </Suspense>
          ) : (
            <Chart
              {...{ draw, frame, spotlit, change }}
              isZoomed={scene.isZoomed}
              isCrowded={dots.length > CROWD}
              label={`${title}: ${plural(drawn.length, 'curve')} and ${plural(dots.length, 'point')}. The table view lists them.`}
              blank={isStale ? null : whyBlank(scene, dots)}
              onPick={(point): void => change({ point })}
            />
          )}
        </div>
        <div className="relative max-lg:border-t lg:border-l">
          <Legend scene={scene} names={field.names} view={view} change={change} onSpotlight={setSpotlit} />
        </div>
      </div>
      {cautions.length > 0 && (
        <ul aria-label="Cautions" className="space-y-1 border-t px-4 py-2.5 text-[13px]">
          {cautions.map((caution) => (
            <li key={caution} className="flex gap-2">
              <Info className="mt-0.5 size-4 shrink-0 text-warn" />
              <span className="min-w-0">{caution}</span>
            </li>
          ))}
        </ul>
      )}
      <PoolHint {...props} span={span} />
      {y.needs && (
        <div className="grid min-h-20 grid-cols-2 items-end gap-3 border-t px-4 py-3 sm:grid-cols-3 lg:grid-cols-4">
          <Suspense>
            <PriceControls field={field} cast={scene.cast} change={change} />
          </Suspense>
        </div>
      )}
      <Display {...props} isTable={isTable} />
    </ChartPanel>
  );
}
