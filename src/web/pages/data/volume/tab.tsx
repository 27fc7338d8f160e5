// How many results there are, by date, hardware and model.
import { type ReactNode, useCallback, useMemo } from 'react';
import { labelOf, type Names } from '../../../../core/dashboard/names.ts';
import { hardwareColor } from '../../../../core/dashboard/palette.ts';
import type { Volume } from '../../../../core/data/registry.ts';
import { plural } from '../../../../core/format.ts';
import { Plot } from '../../../charts/plot.tsx';
import { themeColor } from '../../../charts/style.ts';
import { ChartPanel } from '../../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../../dashboard/export-menu.tsx';
import { NoResults } from '../../../dashboard/no-results.tsx';
import type { Picture } from '../../../dashboard/picture.ts';
import { oneOf, useView } from '../../../dashboard/view.ts';
import { SelectField } from '../../../fields/fields.tsx';
import { Check, Segments } from '../../../fields/toggles.tsx';
import { useTheme } from '../../../shell/theme.ts';
import { Pending } from '../../../ui/states.tsx';
import { useVolume } from '../queries.ts';
import { barsOf, sheetOf } from './bars.ts';
import { Matrix } from './matrix.tsx';
import { type Facet, groupsOf, keyOf, likeliestPeriod, type Period, totalOf } from './tally.ts';

const PERIODS: Record<Period, string> = { day: 'Day', week: 'Week', month: 'Month' };
const FACETS: Record<Facet, string> = { gpu: 'Hardware', model: 'Model' };

const optionsOf = <Key extends string>(labels: Record<Key, string>): { key: Key; label: string }[] =>
  (Object.keys(labels) as Key[]).map((key) => ({ key, label: labels[key] }));

function Volumes({ volume, names }: { volume: Volume; names: Names }): ReactNode {
  const [[view, change], theme] = [useView(), useTheme()];
  const chosen = (facet: Facet): string | undefined =>
    volume.rows.map((row) => keyOf(row, facet)).find((key) => key === view[facet]);
  const [gpu, model] = [chosen('gpu'), chosen('model')];
  const rows = useMemo(
    () =>
      volume.rows.filter(
        (row) => (gpu ?? keyOf(row, 'gpu')) === keyOf(row, 'gpu') && (model ?? row.model) === row.model,
      ),
    [volume, gpu, model],
  );
  const period = oneOf(view.per, ['day', 'week', 'month']) ?? likeliestPeriod(rows);
  const facet = oneOf(view.by, ['gpu', 'model']) ?? 'gpu';
  const isRunning = view.total === '1';
  const draw = useCallback(() => {
    const color = gpu ? hardwareColor(gpu, names, theme) : themeColor('muted');
    return barsOf(rows, { period, isRunning, color }, names);
  }, [rows, period, isRunning, gpu, names, theme]);
  const undated = totalOf(rows.filter(({ date }) => date === null));
  const title = `Results by ${period}${isRunning ? ', in total' : ''}`;
  const of = [gpu && labelOf(names, 'gpu', gpu), model && labelOf(names, 'model', model)].filter(Boolean);
  const subtitle = [...of, `${plural(totalOf(rows), 'result')}, with evals and failures`].join(' · ');
  const notes = undated > 0 ? [`Left out, with no date: ${plural(undated, 'result')}. The table counts them.`] : [];
  const credits = [...new Set(rows.flatMap(({ credit }) => credit ?? []))].sort();
  return (
    <>
      <ChartPanel
        {...{ title, subtitle, notes, credits }}
        actions={
          <>
            <Segments
              label="Period"
              options={optionsOf(PERIODS)}
              value={period}
              onChange={(per): void => change({ per })}
            />
            <ExportMenu
              name="volume"
              picture={(): Picture => ({ title, subtitle, draw, notes, credits, height: 400 })}
              sheet={(): Sheet => sheetOf(rows, names)}
            />
          </>
        }
      >
        <div className="h-64">
          <Plot draw={draw} label={`${title}: ${subtitle}`} />
        </div>
        <div className="grid grid-cols-2 gap-3 border-t px-4 py-3 md:grid-cols-4">
          {optionsOf(FACETS).map(({ key: one, label }) => (
            <SelectField
              key={one}
              label={label}
              value={chosen(one) ?? ''}
              onChange={({ target }): void => change({ [one]: target.value || undefined })}
            >
              <option value="">All</option>
              {groupsOf(volume.rows, one).map(([key]) => (
                <option key={key} value={key}>
                  {labelOf(names, one, key)}
                </option>
              ))}
            </SelectField>
          ))}
          <div className="col-span-2 self-end pb-1.5">
            <Check
              label="Running total"
              isOn={isRunning}
              onChange={(isOn): void => change({ total: isOn ? '1' : undefined })}
            />
          </div>
        </div>
      </ChartPanel>
      <ChartPanel
        title="Results by hardware and model"
        credits={[]}
        actions={
          <Segments label="Rows" options={optionsOf(FACETS)} value={facet} onChange={(by): void => change({ by })} />
        }
      >
        <Matrix rows={rows} facet={facet} names={names} />
      </ChartPanel>
    </>
  );
}

export function VolumeTab({ names }: { names: Names }): ReactNode {
  const query = useVolume();
  if (!query.data) return <Pending what="The volume of results" query={query} />;
  return query.data.rows.length === 0 ? <NoResults what="results" /> : <Volumes volume={query.data} names={names} />;
}
