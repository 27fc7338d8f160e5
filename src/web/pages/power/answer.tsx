// One recording: its verdict, chart, controls and table.
import { Link } from '@tanstack/react-router';
import { ZoomOut } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Names } from '../../../core/dashboard/names.ts';
import { QUANTITIES } from '../../../core/dashboard/power/quantities.ts';
import type { Power, Recording } from '../../../core/dashboard/power/schema.ts';
import type { Window } from '../../../core/dashboard/power/trace.ts';
import { Plot } from '../../charts/plot.tsx';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import { Headline } from '../../dashboard/headline.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { type ChangeView, useView } from '../../dashboard/view.ts';
import { useTheme } from '../../shell/theme.ts';
import { Button } from '../../ui/button.tsx';
import { OutsideLink } from '../../ui/outside-link.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { type Choice, choiceOf } from './choice.ts';
import { LineControls } from './controls.tsx';
import { drawPower, heightOf } from './draw.ts';
import { Legend } from './legend.tsx';
import { PowerTable } from './table.tsx';
import { notesOf, runName, stretchText, verdictOf } from './words.ts';
import { DragToZoom, ZoomFields } from './zoom.tsx';

/** The points that are drawn, a row each. */
function pointSheet({ lines, drawn }: Choice, credits: string[]): Sheet {
  const rows = drawn.flatMap((quantity) =>
    lines.flatMap(({ name, traces: { [quantity]: trace } }) => {
      const { label, unit } = QUANTITIES[quantity];
      return (
        trace?.lines
          .flat()
          .map(([at, value]) => [name, at, label, value, unit, trace.is_thinned, credits.join('; ')]) ?? []
      );
    }),
  );
  return { headings: ['Device', 'Time (s)', 'Reading', 'Value', 'Unit', 'Thinned', 'Credit'], rows };
}

interface Props {
  recording: Recording;
  power: Power;
  names: Names;
  isStale: boolean;
  picker: ReactNode;
}

export function PowerAnswer({ recording, power, names, isStale, picker }: Props): ReactNode {
  const [[view, changeView], theme] = [useView(), useTheme()];
  const pinned = { run: recording.id };
  // A stretch or a GPU means nothing once "the newest" is another run.
  const change: ChangeView = (patch) => changeView({ ...pinned, ...patch });
  const onZoom = ({ from, to }: Partial<Window>): void => change({ from: from?.toString(), to: to?.toString() });
  const choice = choiceOf(power, view, names, theme);
  const { credits, page, url } = power;
  const [title, stretch, notes] = [runName(recording), stretchText(power), notesOf(power, choice)];
  const subtitle = recording.run_id ? `${recording.name} · ${stretch}` : stretch;
  const [draw, height] = [drawPower(power, choice), heightOf(choice)];
  const picture = (): Picture => ({ title, subtitle, draw, height, notes, credits, legend: choice.lines });
  return (
    <>
      <Headline isStale={isStale}>{verdictOf(choice)}</Headline>
      <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-[minmax(0,1fr)_16rem]">
        <ChartPanel
          {...{ title, notes, credits, isStale }}
          subtitle={`${subtitle} · drag across the chart to zoom`}
          actions={
            <>
              {power.to - power.from < power.seconds && (
                <Button onClick={(): void => onZoom({})}>
                  <ZoomOut /> Show all
                </Button>
              )}
              <ExportMenu
                name={`power ${title}`}
                {...{ picture, pinned }}
                sheet={(): Sheet => pointSheet(choice, credits)}
              />
            </>
          }
        >
          <div className="-mb-4 pt-3">
            <Legend entries={choice.lines} />
          </div>
          <DragToZoom {...{ power, onZoom, height }}>
            <Plot draw={draw} label="Readings over time. The table below has their figures." />
          </DragToZoom>
        </ChartPanel>
        <section aria-label="What is drawn" className={`${PANEL} grid grid-cols-2 gap-4 p-4`}>
          {picker}
          <ZoomFields {...{ power, onZoom }} />
          <LineControls {...{ choice, names, change }} />
          {page && (
            <Link
              to={`/${page}`}
              search={{ run: recording.run_id ?? undefined }}
              className="link col-span-full text-[13px]"
            >
              The run's results
            </Link>
          )}
          {url && (
            <p className="col-span-full text-[13px]">
              <OutsideLink url={url}>The source's run</OutsideLink>
            </p>
          )}
        </section>
      </div>
      <PowerTable {...{ choice, stretch, credits, pinned, isStale }} />
    </>
  );
}
