import type { ReactNode } from 'react';
import type { Slice } from '../../core/dashboard/curves.ts';
import { entryOf, labelOf, type Names, workloadName } from '../../core/dashboard/names.ts';
import { SHAPE_PATHS, shapeOf } from '../../core/dashboard/palette.ts';
import { groupBy } from '../../core/lists.ts';
import { capitalized } from '../../core/text.ts';
import { SelectField } from '../fields/fields.tsx';
import { Chips } from '../fields/toggles.tsx';
import { precisionsOf } from './choice.ts';
import { fetchAhead } from './data.ts';
import type { Field } from './field.ts';
import { type ChangeView, listed, useView } from './view.ts';

const FIRST = ['Measured by you', 'Models'];
const LAST = ['Experimental', 'Deprecated', 'Not in the registry'];

function groupOf(model: string, isOwn: boolean, names: Names): string {
  const entry = entryOf(names, 'model', model);
  if (isOwn) return 'Measured by you';
  if (!entry) return 'Not in the registry';
  const { category = 'default' } = entry;
  return category === 'default' ? 'Models' : capitalized(category);
}

interface ModelsProps {
  slices: readonly Pick<Slice, 'model' | 'own'>[];
  names: Names;
  value: string;
  onChange(model: string): void;
  /** The pointer or the focus has come to it. */
  onApproach?(): void;
}

/** Grouped by the registry's categories. */
export function ModelPicker({ slices, names, value, onChange, onApproach }: ModelsProps): ReactNode {
  const models = [...groupBy(slices, ({ model }) => model)]
    .map(([key, some]) => ({ key, label: labelOf(names, 'model', key), isOwn: some.some(({ own }) => own > 0) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const groups = groupBy(models, ({ key, isOwn }) => groupOf(key, isOwn, names));
  const order = [...FIRST, ...[...groups.keys()].filter((one) => ![...FIRST, ...LAST].includes(one)).sort(), ...LAST];
  return (
    <SelectField
      label="Model"
      onFocus={onApproach}
      onPointerEnter={onApproach}
      value={value}
      onChange={({ target }): void => onChange(target.value)}
    >
      {order
        .filter((group) => groups.has(group))
        .map((group) => (
          <optgroup key={group} label={group}>
            {groups.get(group)?.map(({ key, label }) => (
              <option key={key} value={key}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
    </SelectField>
  );
}

/** The choice as a link spells it. */
export function pinnedOf({ choice }: Field): Record<string, string | undefined> {
  return { model: choice.slice.model, seq: choice.slice.workload, prec: listed(choice.precisions) };
}

/** `DeepSeek R1 0528 · 8k in / 1k out · FP4`. */
export function choiceInWords({ choice: { slice, precisions }, names }: Field): string {
  const named = precisions
    .toSorted()
    .map((precision) => labelOf(names, 'precision', precision))
    .join(', ');
  return [labelOf(names, 'model', slice.model), workloadName(slice, names), named].join(' · ');
}

/** Model, workload and precisions, as three cells of the caller's grid. `reset` is what a new slice makes meaningless. */
export function SlicePicker({
  field,
  change,
  reset,
}: {
  field: Field;
  change: ChangeView;
  reset?: Record<string, undefined>;
}): ReactNode {
  const { names, catalog, choice } = field;
  const slices = catalog.slices.filter(({ kind }) => kind === choice.slice.kind);
  const workloads = slices
    .filter(({ model }) => model === choice.slice.model)
    .sort((a, b) => (a.isl ?? Number.MAX_VALUE) - (b.isl ?? Number.MAX_VALUE) || (a.osl ?? 0) - (b.osl ?? 0));

  /** Keeps whatever of the choice the new slice also has. */
  function move(model: string, workload: string): void {
    const next = slices.find((slice) => slice.model === model && slice.workload === workload);
    const kept = choice.precisions.filter((one) => next && precisionsOf(next).includes(one));
    change({ ...reset, model, seq: next?.workload, prec: listed(kept) });
  }
  const [{ pool }] = useView();
  // A pooled history is too large to fetch on a guess.
  const ahead = (some: Slice[]) => (): void =>
    void (pool || fetchAhead(some.map(({ kind, model, workload }) => ({ kind, model, workload }))));
  const marked = (key: string): ReactNode => (
    <>
      <svg aria-hidden="true" viewBox="0 0 12 12" className="size-2.5 fill-current">
        <path d={SHAPE_PATHS[shapeOf(key, names)]} />
      </svg>
      {labelOf(names, 'precision', key)}
    </>
  );
  return (
    <>
      <ModelPicker
        slices={slices}
        names={names}
        value={choice.slice.model}
        onApproach={ahead(slices.filter(({ workload }) => workload === choice.slice.workload))}
        onChange={(model): void => move(model, choice.slice.workload)}
      />
      <SelectField
        label="Workload"
        value={choice.slice.workload}
        onFocus={ahead(workloads)}
        onPointerEnter={ahead(workloads)}
        onChange={({ target }): void => move(choice.slice.model, target.value)}
      >
        {workloads.map((slice) => (
          <option key={slice.workload} value={slice.workload}>
            {workloadName(slice, names)}
          </option>
        ))}
      </SelectField>
      <Chips
        label="Precision"
        options={precisionsOf(choice.slice)
          .sort()
          .map((key) => ({ key, label: marked(key) }))}
        values={choice.precisions}
        onChange={(keys): void => void (keys.length > 0 && change({ ...pinnedOf(field), prec: listed(keys) }))}
      />
    </>
  );
}
