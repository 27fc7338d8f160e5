import type { ReactNode } from 'react';
import { trendMeasures } from '../../../core/dashboard/trend/measures.ts';
import { OwnSeries } from '../../dashboard/beside/own-series.tsx';
import type { Member } from '../../dashboard/cast.ts';
import type { Field } from '../../dashboard/field.ts';
import { MeasurePicker } from '../../dashboard/measure-picker.tsx';
import { PriceControls } from '../../dashboard/price-controls.tsx';
import { SlicePicker } from '../../dashboard/slice-picker.tsx';
import type { ChangeView, View } from '../../dashboard/view.ts';
import { AmountField } from '../../fields/amount-field.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { type Asked, TARGET, THRESHOLD } from './asked.ts';

interface Props {
  field: Field;
  view: View;
  asked: Asked;
  /** The one that is drawn, which the hub chose if the link did not. */
  target: number | undefined;
  cast: readonly Member[];
  change: ChangeView;
}

export const OF_A_SLICE = { series: undefined, step: undefined };

export function Controls({ field, view, asked, target, cast, change }: Props): ReactNode {
  const { kind, measure, threshold } = asked;
  return (
    <section
      aria-label="Question"
      className={`${PANEL} grid grid-cols-2 gap-3 p-4 lg:grid-cols-[repeat(4,minmax(0,3fr))_repeat(2,minmax(0,2fr))]`}
    >
      <SlicePicker field={field} change={change} reset={OF_A_SLICE} />
      <MeasurePicker
        label="Measure"
        offered={trendMeasures(kind)}
        value={measure}
        onChange={(y): void => change({ y })}
      />
      {kind === 'sweep' && (
        <AmountField
          label="At tok/s per user"
          limits={TARGET}
          value={target}
          onChange={(value): void => change({ target: value?.toString() })}
        />
      )}
      <AmountField
        label="Threshold, %"
        limits={THRESHOLD}
        value={threshold}
        onChange={(value): void => change({ threshold: value?.toString() })}
      />
      {measure.needs && <PriceControls field={field} cast={cast} change={change} />}
      {kind === 'sweep' && field.others.length > 0 && (
        <div className="col-span-full">
          <OwnSeries field={field} view={view} change={(patch): void => change({ ...patch, series: undefined })} />
        </div>
      )}
    </section>
  );
}
