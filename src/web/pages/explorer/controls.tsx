// What is charted, above the chart, and how it is drawn, below.
import { SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { groupBy } from '../../../core/dashboard/editions.ts';
import type { Measure } from '../../../core/dashboard/measures.ts';
import { SlicePicker } from '../../dashboard/slice-picker.tsx';
import { Check, Segments } from '../../dashboard/toggles.tsx';
import { listOf, type View } from '../../dashboard/view.ts';
import { CONTROL, SelectField } from '../../form/fields.tsx';
import { NO_FILTERS } from './facets.ts';
import { Filters } from './filters.tsx';
import type { Props } from './scene.ts';
import { afterPrecisions } from './selection.ts';
import type { RunSpan } from './span.ts';

/** What another model or workload makes meaningless. */
export const FRESH = {
  ...NO_FILTERS,
  ...{ series: undefined, date: undefined, run: undefined, dates: undefined },
  ...{ zoom: undefined, page: undefined, point: undefined, apart: undefined },
};

interface MeasureProps {
  label: string;
  offered: Measure[];
  value: Measure;
  onChange(key: string): void;
}

function MeasurePicker({ label, offered, value, onChange }: MeasureProps): ReactNode {
  return (
    <SelectField label={label} value={value.key} onChange={({ target }): void => onChange(target.value)}>
      {[...groupBy(new Set([...offered, value]), ({ group }) => group)].map(([group, measures]) => (
        <optgroup key={group} label={group}>
          {measures.map(({ key, title }) => (
            <option key={key} value={key}>
              {title}
            </option>
          ))}
        </optgroup>
      ))}
    </SelectField>
  );
}

export function Question({ span, ...props }: Props & { span: RunSpan }): ReactNode {
  const { field, scene, view, change } = props;
  const { axes, shown, filters, dates } = scene;
  const [isOpen, setOpen] = useState(false);
  const set = [span.date, span.run ?? span.pool, dates[0], ...filters.map(({ chosen }) => chosen[0])].filter(Boolean);
  function choose(patch: View): void {
    const kept = afterPrecisions(view, shown, field.choice.precisions, listOf(patch.prec));
    change({ ...kept, ...patch });
  }
  return (
    <div className="grid grid-cols-2 items-end gap-3 sm:grid-cols-3 lg:grid-cols-[1fr_0.8fr_auto_1.15fr_1.15fr_auto]">
      <SlicePicker field={field} change={choose} reset={FRESH} />
      {(['y', 'x'] as const).map((side) => (
        <div key={side} className="min-w-0 max-sm:-order-1 max-sm:col-span-2">
          <MeasurePicker
            label={`${side.toUpperCase()} axis`}
            offered={axes.offered[side]}
            value={axes[side]}
            onChange={(key): void => change({ [side]: key, zoom: undefined })}
          />
        </div>
      ))}
      <button
        type="button"
        aria-expanded={isOpen}
        className={`${CONTROL} cursor-pointer whitespace-nowrap hover:bg-inset aria-expanded:bg-inset`}
        onClick={(): void => setOpen(!isOpen)}
      >
        <span className="flex items-center gap-2">
          <SlidersHorizontal className="size-3.5 shrink-0 text-muted" />
          Runs and filters{set.length > 0 && ` (${set.length})`}
        </span>
      </button>
      {isOpen && <Filters {...props} span={span} />}
    </div>
  );
}

const LABEL_MODES = [
  { key: 'names', label: 'Names' },
  { key: 'load', label: 'Users' },
  { key: 'parallelism', label: 'Parallelism' },
  { key: 'none', label: 'None' },
] as const;

export function Display({ scene, view, change, isTable }: Props & { isTable: boolean }): ReactNode {
  const { drawing, frame, filters, dates } = scene;
  const canPart = dates.length === 0 && filters.some(({ name, offered }) => name === 'offload' && offered.length > 1);
  const flag =
    (name: string) =>
    (isOn: boolean): void =>
      change({ [name]: isOn ? '1' : undefined, page: undefined });
  const scale = (x: boolean, y: boolean): void =>
    change({ log: `${x ? 'x' : ''}${y ? 'y' : ''}` || 'none', zoom: undefined });
  return (
    <div className="flex flex-wrap items-center gap-x-5 gap-y-2 border-t px-4 py-2">
      <Check label="Hide dominated points" isOn={drawing.isFrontierOnly} onChange={flag('best')} />
      {canPart && <Check label="Offloading apart" isOn={view.apart === '1'} onChange={flag('apart')} />}
      {!isTable && (
        <>
          <Check label="Log X" isOn={frame.x.isLog} onChange={(isOn): void => scale(isOn, frame.y.isLog)} />
          <Check label="Log Y" isOn={frame.y.isLog} onChange={(isOn): void => scale(frame.x.isLog, isOn)} />
          <Check label="High contrast" isOn={view.contrast === '1'} onChange={flag('contrast')} />
          <div className="flex items-center gap-2 text-[13px] sm:ml-auto">
            <span aria-hidden="true">Labels</span>
            <Segments
              label="Labels"
              options={LABEL_MODES}
              value={drawing.labels}
              onChange={(key): void => change({ labels: key === 'names' ? undefined : key })}
            />
          </div>
        </>
      )}
    </div>
  );
}
