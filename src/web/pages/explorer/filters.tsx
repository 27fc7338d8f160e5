import type { ReactNode } from 'react';
import type { Days } from '../../../core/dashboard/curves.ts';
import { plural } from '../../../core/format.ts';
import type { Choice } from '../../dashboard/choice.ts';
import { type CurvesAsk, useDays } from '../../dashboard/data.ts';
import { listed } from '../../dashboard/view.ts';
import { SelectField } from '../../fields/fields.tsx';
import { Check, Chips } from '../../fields/toggles.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { FIRST_AND_LATEST } from './compare.ts';
import type { Props } from './scene.ts';
import type { RunSpan } from './span.ts';
import { shortRun } from './traces.ts';

export function daysAsk({ slice: { kind, model, workload }, precisions }: Choice): CurvesAsk {
  return { kind, model, workload, precision: listed(precisions) };
}

/** The runs of the last day, up to the date, that has any. Without a date, all. */
function runsBy(days: Days['days'], date: string | undefined): Days['days'] {
  const last = date && days.find((day) => day.date !== null && day.date <= date)?.date;
  return days.filter((day) => !date || day.date === last);
}

export function Filters({ field, scene, view, change, span }: Props & { span: RunSpan }): ReactNode {
  const days = useDays(daysAsk(field.choice)).data?.days ?? [];
  const dates = new Set([span.date, ...days.map(({ date }) => date)].filter((date) => typeof date === 'string'));
  const runs = new Map(runsBy(days, span.date).map((day) => [day.run_id, day]));
  const isComparing = scene.dates.length > 0;
  const facets = scene.filters.filter(({ offered, chosen }) => offered.length > 1 || chosen.length > 0);
  return (
    <div className={`${PANEL} col-span-full`}>
      <div className="grid grid-cols-2 items-end gap-3 px-4 py-3 lg:grid-cols-4">
        <SelectField
          label="As of"
          value={span.date ?? ''}
          disabled={isComparing}
          onChange={({ target }): void => change({ date: target.value || undefined, run: undefined })}
        >
          <option value="">Newest</option>
          {[...dates]
            .sort()
            .reverse()
            .map((date) => (
              <option key={date}>{date}</option>
            ))}
        </SelectField>
        <SelectField
          label="Run"
          value={span.run ?? ''}
          disabled={isComparing}
          onChange={({ target }): void => change({ run: target.value || undefined, series: undefined })}
        >
          <option value="">Any</option>
          {[...runs.values()].map(({ date, run_id, results }) => (
            <option key={run_id} value={run_id}>
              {date ?? 'Undated'} · {shortRun(run_id)} · {plural(results, 'result')}
            </option>
          ))}
        </SelectField>
        <div className="col-span-2 flex min-h-9 flex-wrap items-center gap-x-5 lg:pl-2">
          <Check
            label="Pool all runs"
            isOn={view.pool === '1' && !isComparing}
            onChange={(isOn): void =>
              change({ pool: isOn ? '1' : undefined, run: undefined, zoom: undefined, dates: undefined })
            }
          />
          <Check
            label="Compare dates"
            isOn={isComparing}
            onChange={(isOn): void =>
              change({ dates: isOn ? FIRST_AND_LATEST : undefined, date: undefined, run: undefined, pool: undefined })
            }
          />
        </div>
      </div>
      {facets.length > 0 && (
        <div className="flex flex-wrap gap-x-8 gap-y-3 border-t px-4 py-3">
          {facets.map(({ name, label, offered, chosen, wordsFor }) => (
            <Chips
              key={name}
              label={label}
              options={offered.map((key) => ({ key, label: wordsFor(key) }))}
              values={chosen}
              onChange={(keys): void => change({ [name]: listed(keys), page: undefined })}
            />
          ))}
        </div>
      )}
    </div>
  );
}
