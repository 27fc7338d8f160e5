import { type ReactNode, useState } from 'react';
import type { Series } from '../../../core/dashboard/curves.ts';
import { labelOf, seriesLabels, seriesName, workloadName } from '../../../core/dashboard/names.ts';
import { visible } from '../../../core/text.ts';
import { Check } from '../../fields/toggles.tsx';
import type { Field } from '../field.ts';
import { type ChangeView, listed, listOf, type View } from '../view.ts';

const FEW = 4;

/** The user's series that are outside the chart's choice, the likest first, to be added to it. */
export function OwnSeries({ field, view, change }: { field: Field; view: View; change: ChangeView }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const { others, names, choice } = field;
  const added = listOf(view.mine).filter((key) => others.some((series) => series.key === key));
  const likeness = ({ model, workload }: Series): number =>
    2 * Number(model === choice.slice.model) + Number(workload === choice.slice.workload);
  const ranked = others.toSorted((a, b) => likeness(b) - likeness(a));
  const shown = ranked.filter(({ key }, at) => isWhole || at < FEW || added.includes(key));

  const labels = seriesLabels(others, names);
  function nameOf(series: Series): string {
    const label = labels.get(series.key) ?? seriesName(series, names);
    // A label leaves out what all of them share, which may still differ from the chart.
    const facts = [
      labelOf(names, 'model', series.model),
      labelOf(names, 'precision', series.precision),
      workloadName(series, names),
    ];
    return visible([label, ...facts.filter((fact) => !label.includes(` · ${fact}`))].join(' · '));
  }
  const put = (key: string, isOn: boolean): void =>
    change({ mine: listed(isOn ? [...added, key] : added.filter((one) => one !== key)) });

  return (
    <fieldset className="min-w-0 space-y-1">
      <legend className="font-medium text-xs">Add your sweeps to this chart</legend>
      {shown.map((series) => (
        <Check
          key={series.key}
          label={<span className="wrap-anywhere min-w-0">{nameOf(series)}</span>}
          isOn={added.includes(series.key)}
          onChange={(isOn): void => put(series.key, isOn)}
        />
      ))}
      {shown.length < ranked.length && (
        <button type="button" className="action min-h-6 text-[13px]" onClick={(): void => setWhole(true)}>
          Show {ranked.length - shown.length} more
        </button>
      )}
    </fieldset>
  );
}
