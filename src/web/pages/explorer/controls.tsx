// What is charted.
import { SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MeasurePicker } from '../../dashboard/measure-picker.tsx';
import { SlicePicker } from '../../dashboard/slice-picker.tsx';
import { listOf, type View } from '../../dashboard/view.ts';
import { CONTROL } from '../../fields/fields.tsx';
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

interface OpenerProps {
  isOpen: boolean;
  onChange(isOpen: boolean): void;
  children: ReactNode;
}

function Opener({ isOpen, onChange, children }: OpenerProps): ReactNode {
  return (
    <button
      type="button"
      aria-expanded={isOpen}
      className={`${CONTROL} cursor-pointer whitespace-nowrap hover:bg-inset aria-expanded:bg-inset`}
      onClick={(): void => onChange(!isOpen)}
    >
      <span className="flex items-center gap-2">
        <SlidersHorizontal className="size-3.5 shrink-0 text-muted" />
        {children}
      </span>
    </button>
  );
}

export function Question({ span, ...props }: Props & { span: RunSpan }): ReactNode {
  const { field, scene, view, change } = props;
  const { axes, shown, filters, dates } = scene;
  const [isOpen, setOpen] = useState(false);
  const [isUnfolded, setUnfolded] = useState(false);
  const set = [span.date, span.run ?? span.pool, dates[0], ...filters.map(({ chosen }) => chosen[0])].filter(Boolean);
  function choose(patch: View): void {
    const kept = afterPrecisions(view, shown, field.choice.precisions, listOf(patch.prec));
    change({ ...kept, ...patch });
  }
  return (
    <>
      {/* On a phone these would fill the first screen, which is the chart's. */}
      <div className="sm:hidden">
        <Opener isOpen={isUnfolded} onChange={setUnfolded}>
          Model, axes and filters
        </Opener>
      </div>
      <div
        className={`grid items-end gap-3 sm:grid-cols-3 lg:grid-cols-[1fr_0.8fr_auto_1.15fr_1.15fr_auto] ${isUnfolded ? 'grid-cols-1' : 'max-sm:hidden'}`}
      >
        <SlicePicker field={field} change={choose} reset={FRESH} />
        {(['y', 'x'] as const).map((side) => (
          <MeasurePicker
            key={side}
            label={`${side.toUpperCase()} axis`}
            offered={axes.offered[side]}
            value={axes[side]}
            onChange={(key): void => change({ [side]: key, zoom: undefined })}
          />
        ))}
        <Opener isOpen={isOpen} onChange={setOpen}>
          Runs and filters{set.length > 0 && ` (${set.length})`}
        </Opener>
        {isOpen && <Filters {...props} span={span} />}
      </div>
    </>
  );
}
