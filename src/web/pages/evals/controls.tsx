import type { ReactNode } from 'react';
import type { EvalSet } from '../../../core/dashboard/evals/schema.ts';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import type { Kind } from '../../../core/registry/entries.ts';
import { ModelPicker } from '../../dashboard/slice-picker.tsx';
import { type ChangeView, listed } from '../../dashboard/view.ts';
import { Select } from '../../fields/select.tsx';
import { Chips } from '../../fields/toggles.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { type Choice, FILTERS, type Filter } from './choice.ts';
import { kindName } from './words.ts';

type Named = Omit<EvalSet, 'evals'>;

const FILTER_WORDS: Record<Filter, [label: string, kind: Kind]> = {
  prec: ['Precision', 'precision'],
  gpus: ['Hardware', 'gpu'],
  engines: ['Engine', 'framework'],
};

const CLEARED = { prec: undefined, gpus: undefined, engines: undefined, date: undefined, score: undefined };

interface Props {
  sets: readonly Named[];
  set: Named;
  choice: Choice;
  names: Names;
  change: ChangeView;
}

export function EvalControls({ sets, set, choice, names, change }: Props): ReactNode {
  const select = (label: string, name: string, value: string, options: string[][]): ReactNode => (
    <Select
      {...{ label, value, options }}
      onChange={(key): void => change({ model: set.model, [name]: key || undefined })}
    />
  );
  const tasks = new Set(sets.filter(({ model }) => model === set.model).map(({ task }) => task));
  return (
    <section aria-label="Filters" className={`${PANEL} grid grid-cols-2 gap-4 p-4 lg:grid-cols-1`}>
      <ModelPicker
        slices={sets.map(({ model }) => ({ model, own: 0 }))}
        names={names}
        value={set.model}
        onChange={(model): void => change({ ...CLEARED, model })}
      />
      {select(
        'Task',
        'task',
        set.task,
        [...tasks].sort().map((task) => [task]),
      )}
      {choice.kinds.length > 0 &&
        select(
          'Kind of score',
          'score',
          choice.kind,
          choice.kinds.map((kind) => [kind, kindName(kind)]),
        )}
      {select('As of', 'date', choice.date ?? '', [['', 'Newest'], ...choice.days.map((day) => [day])])}
      {select('A row for each', 'by', choice.grouping, [
        ['series', 'Series'],
        ['configuration', 'Configuration'],
      ])}
      {select('Error bars', 'error', choice.reach === 1 ? '' : '95', [
        ['', 'Standard error'],
        ['95', '95% interval'],
      ])}
      {FILTERS.map((filter) => {
        const [{ options, chosen }, [label, kind]] = [choice.filters[filter], FILTER_WORDS[filter]];
        return (
          <div key={filter} className="col-span-full">
            <Chips
              label={chosen.length > 0 ? label : `${label}: all`}
              options={options.map((key) => ({ key, label: labelOf(names, kind, key) }))}
              values={chosen}
              onChange={(keys): void => change({ model: set.model, [filter]: listed(keys) })}
            />
          </div>
        );
      })}
    </section>
  );
}
