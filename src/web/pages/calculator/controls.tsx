import type { ReactNode } from 'react';
import type { Member } from '../../dashboard/cast.ts';
import { PriceControls } from '../../dashboard/price-controls.tsx';
import { SlicePicker } from '../../dashboard/slice-picker.tsx';
import { type ChangeView, useView } from '../../dashboard/view.ts';
import { SelectField } from '../../fields/fields.tsx';
import { Check } from '../../fields/toggles.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { LinkField } from './link-field.tsx';
import type { Reckoning } from './reckoning.ts';
import { targetInWords } from './words.ts';

interface Props {
  reckoning: Reckoning;
  cast: readonly Member[];
  /** For a change of model or workload. */
  onMove: ChangeView;
  onSlide(target: number): void;
}

const GROUP = 'grid grid-cols-2 gap-3 p-4';

export function Controls({ reckoning: { field, asked }, cast, onMove, onSlide }: Props): ReactNode {
  const [view, change] = useView();
  const { target, fastest = target, statistic, statistics } = asked;
  const step = fastest < 20 ? 0.1 : 1;
  const hasOwned = field.curves.points.some(({ figures }) => figures.own_usd_per_hour);
  return (
    <section aria-label="Question" className={`${PANEL} divide-y`}>
      <div className={GROUP}>
        <LinkField name="target" label="Target, tok/s per user" value={target} />
        <SelectField
          label="Statistic"
          value={statistic}
          onChange={(event): void => change({ stat: event.target.value })}
        >
          {(statistics.length > 0 ? statistics : [statistic]).map((one) => (
            <option key={one} value={one}>
              {one.replace('m', 'M')}
            </option>
          ))}
        </SelectField>
        <input
          type="range"
          aria-label="Target interactivity"
          aria-valuetext={targetInWords(asked)}
          className="col-span-2 h-6 w-full cursor-pointer"
          {...{ min: step, max: Math.max(10 * step, Math.ceil(fastest)), step, value: target }}
          onChange={(event): void => onSlide(event.target.valueAsNumber)}
        />
      </div>
      <div className={`${GROUP} *:col-span-2`}>
        <SlicePicker field={field} change={onMove} reset={{ point: undefined }} />
      </div>
      <div className="grid grid-cols-[6.75rem_2rem_1fr] gap-3 p-4 *:nth-2:col-span-2 *:nth-3:col-span-2">
        <PriceControls field={field} cast={cast} change={change} />
        <LinkField name="util" label="Utilisation, %" placeholder="100" />
        <p className="col-span-3 text-muted text-xs">
          Utilisation is the share of paid hours spent serving.{hasOwned && ' A machine that you own keeps its own.'}
        </p>
      </div>
      <div className={`${GROUP} items-end`}>
        <LinkField name="wait" label="First token within, s" placeholder="Any" />
        <div className="pb-1.5">
          <Check
            label="Pool all runs"
            isOn={view.pool === '1'}
            onChange={(isOn): void => change({ pool: isOn ? '1' : undefined })}
          />
        </div>
      </div>
    </section>
  );
}
