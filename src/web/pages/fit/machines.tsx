import type { ReactNode } from 'react';
import type { MachineFit } from '../../../core/fit/report.ts';
import { formatBytes, formatNumber } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { FitBadge } from '../../ui/fit-badge.tsx';

interface Props {
  fits: MachineFit[];
  shown: MachineFit;
  stale: boolean;
  onChoose(machine: string): void;
}

function gistOf({ usable_bytes, speed, offline }: MachineFit): string {
  const range = speed && `${formatNumber(speed.low_tok_s)}–${formatNumber(speed.high_tok_s)} tok/s`;
  return [`${formatBytes(usable_bytes)} usable`, range, offline && 'offline'].filter(Boolean).join(' · ');
}

/** Every machine's answer at a glance. The one that is pressed is shown in full below. */
export function Machines({ fits, shown, stale, onChoose }: Props): ReactNode {
  return (
    <div aria-busy={stale} className="stale-fades grid grid-cols-[repeat(auto-fill,minmax(15rem,1fr))] gap-2 px-4 py-3">
      {fits.map((fit) => (
        <button
          key={fit.machine}
          type="button"
          aria-pressed={fit === shown}
          className="cursor-pointer rounded-lg border px-2.5 py-2 text-left hover:bg-inset aria-pressed:border-link"
          onClick={(): void => onChoose(fit.machine)}
        >
          <span className="wrap-anywhere flex items-center gap-2 font-medium text-[13px]">
            <FitBadge label={fit.label} /> {visible(fit.machine)}
          </span>
          <span className="mt-1.5 block text-muted text-xs tabular-nums">{gistOf(fit)}</span>
        </button>
      ))}
    </div>
  );
}
