// One model's evals on one task: the chart, its controls and the table.
import type { ReactNode } from 'react';
import type { CurveRun } from '../../../core/dashboard/curves.ts';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import type { EvalSet } from '../../../core/dashboard/evals/schema.ts';
import { type Shown, standingsOf } from '../../../core/dashboard/evals/scores.ts';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { Plot } from '../../charts/plot.tsx';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import { Headline } from '../../dashboard/headline.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { SortedTable, sortedRows } from '../../dashboard/sorted-table.tsx';
import { listed, useView } from '../../dashboard/view.ts';
import { Check, Segments } from '../../fields/toggles.tsx';
import { useTheme } from '../../shell/theme.ts';
import { Blank } from '../../ui/states.tsx';
import { choiceOf } from './choice.ts';
import { EvalControls } from './controls.tsx';
import { newestChart } from './draw.ts';
import { timeChart } from './history.ts';
import { evalColumns, evalSheet } from './table.tsx';
import { countNotes, kindName, verdictOf } from './words.ts';

const CHARTS = [
  { key: 'dots', label: 'Close up' },
  { key: 'bars', label: 'From zero' },
  { key: 'time', label: 'Over time' },
] as const;

/** A canvas can be only so tall, and a page only so long. */
const MOST_ROWS = 200;

interface Props {
  sets: readonly Omit<EvalSet, 'evals'>[];
  set: Omit<EvalSet, 'evals'>;
  all: readonly Shown[];
  runs: readonly CurveRun[];
  names: Names;
  /** How many evals the overlay has, of every model and task. */
  overlaid: number;
}

export function EvalAnswer({ sets, set, all, runs, names, overlaid }: Props): ReactNode {
  const [[view, change], theme] = [useView(), useTheme()];
  const choice = choiceOf(all, view);
  const { evals, kind, grouping, date } = choice;
  const standings = standingsOf(evals, runs, kind, grouping).sort(
    (a, b) => (b.score?.value ?? -1) - (a.score?.value ?? -1),
  );
  const isHistory = choice.chart === 'time';
  const chart = (isHistory ? timeChart : newestChart)(standings.slice(0, MOST_ROWS), choice, names, theme);
  const cut = standings.length > MOST_ROWS ? [`Only the first ${MOST_ROWS} are drawn. Filter for the rest.`] : [];
  const hidden = overlaid - evals.filter(({ is_overlay }) => is_overlay).length;
  const others = hidden > 0 ? [`Under another model, task or filter: ${plural(hidden, 'eval')} of the overlay.`] : [];
  const notes = [...chart.notes, ...cut, ...others, ...countNotes(choice)];
  const { isEmpty } = chart;

  const behind = new Set(standings.flatMap((standing) => standing.evals));
  const isEvery = isHistory || view.all === 'true';
  const context = { names, kind, runs: new Map(runs.map((run) => [run.id, run])) };
  const [columns, sort] = [evalColumns(context), view.sort ?? '-score'];
  const rows = sortedRows(
    evals.filter((one) => isEvery || one.is_failed || behind.has(one)),
    columns,
    sort,
  );
  const used = new Set(rows.map(({ run_id }) => run_id));
  const credits = creditsOf({ runs: runs.filter(({ id }) => used.has(id)) });

  const precisions = choice.filters.prec.chosen;
  const named = precisions.map((key) => labelOf(names, 'precision', key)).join(', ');
  const title = `${labelOf(names, 'model', set.model)} on ${set.task} · ${named}`;
  const subtitle = isHistory
    ? `${kindName(kind)}, of each ${grouping} by day`
    : `Each ${grouping} as of its newest run${date ? ` up to ${date}` : ''}`;
  const exported = {
    name: `evals ${title}`,
    sheet: (): Sheet => evalSheet(rows, context),
    pinned: { model: set.model, task: set.task, score: kind, prec: listed(precisions) },
  };
  return (
    <>
      <Headline>{verdictOf(standings, choice)}</Headline>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_16rem]">
        <ChartPanel
          {...{ title, subtitle, notes, credits }}
          actions={
            <>
              <Segments
                label="Chart"
                options={CHARTS}
                value={choice.chart}
                onChange={(key): void => change({ chart: key })}
              />
              <ExportMenu
                {...exported}
                picture={isEmpty ? undefined : (): Picture => ({ ...chart, title, subtitle, notes, credits })}
              />
            </>
          }
        >
          {isEmpty ? (
            <Blank>None of these evals has a score{isHistory && ' and a date'}. The table lists them.</Blank>
          ) : (
            <div style={{ height: chart.height }}>
              <Plot draw={chart.draw} label={`${title}. The table below has its figures.`} />
            </div>
          )}
        </ChartPanel>
        <EvalControls {...{ sets, set, choice, names, change }} />
      </div>
      <ChartPanel
        title={isEvery ? 'Every eval' : 'The evals behind the chart'}
        subtitle={`${formatCount(rows.length)} of ${plural(evals.length, 'eval')}`}
        notes={rows.length > MOST_ROWS ? [`The first ${MOST_ROWS} are listed. The CSV has them all.`] : []}
        credits={credits}
        actions={
          <>
            {!isHistory && (
              <Check
                label="Older ones too"
                isOn={isEvery}
                onChange={(isOn): void => change({ all: isOn ? 'true' : undefined })}
              />
            )}
            <ExportMenu {...exported} />
          </>
        }
      >
        <SortedTable
          label="Evals"
          {...{ columns, sort }}
          rows={rows.slice(0, MOST_ROWS)}
          keyOf={({ id }): string => id}
          onSort={(next): void => change({ sort: next }, { replace: true })}
        />
      </ChartPanel>
    </>
  );
}
