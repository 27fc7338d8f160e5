// How the chart is drawn.
import type { ReactNode } from 'react';
import { Check, Segments } from '../../fields/toggles.tsx';
import type { Props } from './scene.ts';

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
