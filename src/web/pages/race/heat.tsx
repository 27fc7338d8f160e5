import type { ReactNode } from 'react';
import { formatEstimate, formatMs, formatNumber, plural } from '../../../core/format.ts';
import type { Heat, Placing, Standing } from '../../../core/standings.ts';
import { LaneName } from '../../run/lane.tsx';
import { Unfinished } from '../../run/status.tsx';
import { Verdict } from '../../run/verdict.tsx';
import { hasFlag, type RunView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';

const COLUMNS: Column[] = [
  { title: 'Lane' },
  { title: 'Loading', note: 'until the model is ready', numeric: true },
  { title: 'Prompt processing', note: 'time to first token', numeric: true },
  { title: 'Prompt speed', note: 'input tokens', numeric: true },
  { title: 'Generation', note: 'after the first token', numeric: true },
];

/** The standings at one prompt length. The verdict waits for the run's end, as a later lane may overturn it. */
export function HeatPanel({ heat, view }: { heat: Heat; view: RunView }): ReactNode {
  const running = view.run.status === 'running';
  const title = `Standings${running ? ' so far' : ''}${heat.isl === null ? '' : ` at ${plural(heat.isl, 'token')} in`}`;
  const ranked = heat.standings.filter(({ result }) => result.status === 'ok').length > 1;
  return (
    <Panel title={title} aside="± is a 95% interval">
      <Verdict lines={running ? [] : heat.verdict} />
      <Table label={title} columns={COLUMNS}>
        {heat.standings.map((standing) => {
          const { result, name } = standing;
          const lane = view.lanes[result.lane];
          return (
            <tr key={result.id}>
              <th scope="row" className="min-w-48 font-medium">
                {lane ? <LaneName lane={lane} /> : name}
              </th>
              {result.status === 'ok' ? (
                <Figures standing={standing} ranked={ranked} />
              ) : (
                <Unfinished status={result.status} error={result.error} span={COLUMNS.length - 1} />
              )}
            </tr>
          );
        })}
      </Table>
    </Panel>
  );
}

function Figures({ standing, ranked }: { standing: Standing; ranked: boolean }): ReactNode {
  const { load, prompt, generation, result } = standing;
  const rough = hasFlag(result, 'tokens_estimated');
  return (
    <>
      <Cell placing={ranked ? load : null}>
        <Figure text={formatMs(load.estimate?.value)} />
      </Cell>
      <Cell placing={ranked ? prompt : null}>
        <Figure text={formatEstimate(prompt.estimate)} unit="ms" />
      </Cell>
      <Cell placing={null}>
        <Figure text={formatNumber(result.metrics.prefill_tok_s)} unit="tok/s" rough={rough} />
      </Cell>
      <Cell placing={ranked ? generation : null}>
        <Figure text={formatEstimate(generation.estimate)} unit="tok/s" rough={rough} />
      </Cell>
    </>
  );
}

function Cell({ placing, children }: { placing: Placing | null; children: ReactNode }): ReactNode {
  const tone = placing?.rank === 1 ? 'bg-accent text-on-accent' : 'bg-inset text-muted';
  return (
    <td>
      <div className="flex items-center justify-end gap-2.5 font-medium">
        {children}
        {placing && (
          <span className={`grid size-5 shrink-0 place-items-center rounded text-[11px] ${placing.rank ? tone : ''}`}>
            {placing.rank && <span className="sr-only">, ranked </span>}
            {placing.rank}
          </span>
        )}
      </div>
    </td>
  );
}
