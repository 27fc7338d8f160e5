import type { ReactNode } from 'react';
import { formatEstimate, formatMs, formatNumber, plural } from '../../../core/format.ts';
import type { Heat, Standing } from '../../../core/verdicts/standings.ts';
import { LaneName } from '../../run/lane.tsx';
import { Place } from '../../run/place.tsx';
import { whyNoFigures } from '../../run/status.tsx';
import { Verdict } from '../../run/verdict.tsx';
import { hasFlag, type LaneView, type RunView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';

function speed(text: string, { result }: Standing): ReactNode {
  return <Figure text={text} unit="tok/s" rough={hasFlag(result, 'tokens_estimated')} />;
}

/** A phase's column. Places are shown only where at least two lanes have a figure to compare. */
function phaseCell(
  heat: Heat,
  phase: 'load' | 'prompt' | 'generation',
  figure: (standing: Standing) => ReactNode,
): Column<Standing>['cell'] {
  const contested = heat.standings.filter((standing) => standing[phase].rank !== null).length > 1;
  return (standing): ReactNode => (
    <span className="flex items-center justify-end gap-2.5 font-medium">
      {figure(standing)}
      {contested && <Place rank={standing[phase].rank} />}
    </span>
  );
}

function columnsOf(heat: Heat): Column<Standing>[] {
  return [
    {
      title: 'Loading',
      note: 'until ready',
      cell: phaseCell(heat, 'load', ({ load }) => <Figure text={formatMs(load.estimate?.value)} />),
    },
    {
      title: 'Prompt processing',
      note: 'to first token',
      cell: phaseCell(heat, 'prompt', ({ prompt }) => <Figure text={formatEstimate(prompt.estimate)} unit="ms" />),
    },
    {
      title: 'Prompt speed',
      note: 'input tokens',
      cell: (standing): ReactNode => speed(formatNumber(standing.promptSpeed), standing),
    },
    {
      title: 'Generation',
      note: 'after first token',
      cell: phaseCell(heat, 'generation', (standing) => speed(formatEstimate(standing.generation.estimate), standing)),
    },
    {
      // It has no place, since a shorter reply takes less time on any machine.
      title: 'Total',
      note: 'whole reply',
      cell: ({ result }): ReactNode => <Figure text={formatMs(result.metrics.mean_e2el_ms)} />,
    },
  ];
}

/** The standings at one prompt length. The verdict waits for the run's end, as a later lane may overturn it. */
export function HeatPanel({ heat, view }: { heat: Heat; view: RunView }): ReactNode {
  const running = view.run.status === 'running';
  const title = `Standings${running ? ' so far' : ''}${heat.isl === null ? '' : ` for a prompt of ${plural(heat.isl, 'token')}`}`;
  const laneName = ({ result }: Standing): ReactNode => <LaneName lane={view.lanes[result.lane] as LaneView} />;
  return (
    <Panel title={title} aside="± is a 95% interval">
      <Verdict lines={running ? [] : heat.verdict} />
      <Table
        label={title}
        heading={{ title: 'Lane', cell: laneName }}
        columns={columnsOf(heat)}
        rows={heat.standings}
        keyOf={({ result }): string => result.id}
        instead={({ result }): ReactNode => whyNoFigures(result)}
      />
    </Panel>
  );
}
