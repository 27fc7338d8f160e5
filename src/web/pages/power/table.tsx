// The figures of one quantity for each device, over the stretch that is drawn.
import type { ReactNode } from 'react';
import { QUANTITIES } from '../../../core/dashboard/power/quantities.ts';
import type { Summary } from '../../../core/dashboard/power/schema.ts';
import { formatCount } from '../../../core/format.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import { type SortedColumn, SortedTable, sheetOf, sortedRows } from '../../dashboard/sorted-table.tsx';
import { useView } from '../../dashboard/view.ts';
import { Segments } from '../../fields/toggles.tsx';
import type { Choice, Line } from './choice.ts';
import { wattHours } from './words.ts';

type Column = SortedColumn<Line>;
type Spread = NonNullable<Summary['spread']>;

function columnsOf({ tabled, limits }: Choice): Column[] {
  const { unit } = QUANTITIES[tabled];
  const summaryOf = ({ traces }: Line): Summary | null | undefined => traces[tabled]?.summary;
  const spread = (key: keyof Spread, title: string, of = unit): Column => ({
    key,
    title,
    unit: of,
    value: (line) => summaryOf(line)?.spread?.[key],
  });
  const derived = (
    key: string,
    title: string,
    of: string,
    from: (spread: Spread, line: Line) => number | null,
  ): Column => ({
    ...{ key, title, unit: of },
    value(line): number | null {
      const known = summaryOf(line)?.spread;
      return known ? from(known, line) : null;
    },
  });
  const energy = derived('energy', 'Energy', 'Wh', ({ integral }) => (integral === null ? null : integral / 3600));
  const share = derived('share', 'Mean of TDP', '%', ({ mean }, { tdp }) => (tdp ? (100 * mean) / tdp : null));
  const ofPower = [
    { ...energy, cell: (line: Line): string => wattHours(energy.value(line) as number) },
    ...(limits.length > 0 ? [share] : []),
  ];
  return [
    { key: 'name', title: 'Device', isText: true, value: ({ name }) => name },
    spread('mean', 'Mean'),
    { key: 'peak', title: 'Peak', unit, value: (line) => summaryOf(line)?.peak },
    ...(tabled === 'power_w' ? ofPower : []),
    spread('min', 'Lowest'),
    spread('median', 'Median'),
    spread('p95', 'p95'),
    spread('p99', 'p99'),
    spread('std', 'Deviation'),
    spread('seconds', 'Covered', 's'),
    {
      key: 'samples',
      title: 'Samples',
      value: (line) => summaryOf(line)?.samples,
      cell: (line) => formatCount(summaryOf(line)?.samples),
    },
  ];
}

const HOW =
  'The mean and the energy are over real time, between neighbouring samples, and a gap adds nothing. The other figures are of the samples.';
const ONLY_PEAKS =
  "The store keeps only the peaks of a very long run, from which any other figure would be too high. The run's own page has the energy that was metered.";

interface Props {
  choice: Choice;
  stretch: string;
  credits: string[];
  pinned: Record<string, string>;
  isStale: boolean;
}

export function PowerTable({ choice, stretch, credits, pinned, isStale }: Props): ReactNode {
  const [{ sort }, change] = useView();
  const { tabled, quantities } = choice;
  const [columns, rows] = [columnsOf(choice), choice.lines.filter(({ traces }) => traces[tabled])];
  const title = `${QUANTITIES[tabled].label} by device`;
  const about: Column = { key: 'of', title: 'Of', value: () => `${QUANTITIES[tabled].label}, ${stretch}` };
  const sheet = (): Sheet => sheetOf(sortedRows(rows, columns, sort), [...columns, about], () => credits.join('; '));
  const options = quantities.map((key) => ({ key, label: QUANTITIES[key].label }));
  return (
    <ChartPanel
      {...{ title, credits, isStale }}
      subtitle={stretch}
      notes={rows.some(({ traces }) => traces[tabled]?.summary?.spread === null) ? [ONLY_PEAKS] : [HOW]}
      actions={
        <>
          <Segments
            label="Quantity in the table"
            options={options}
            value={tabled}
            onChange={(table): void => change({ table })}
          />
          <ExportMenu name={title} {...{ sheet, pinned }} />
        </>
      }
    >
      <SortedTable
        label={`${title}, as a table`}
        {...{ columns, rows, sort }}
        keyOf={({ key }): string => key}
        onSort={(next): void => change({ sort: next }, { replace: true })}
      />
    </ChartPanel>
  );
}
