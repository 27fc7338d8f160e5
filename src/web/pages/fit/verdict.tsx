import type { ReactNode } from 'react';
import type { FitLabel, FitReport, MachineFit } from '../../../core/fit/report.ts';
import { formatBytes, formatParameters, plural } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { FitBadge } from '../../ui/fit-badge.tsx';
import { Breakdown, MemoryBar } from './memory.tsx';

const HEADLINES: Record<FitLabel, string> = {
  good: 'It fits',
  risk: 'It only just fits',
  fail: 'It does not fit',
};

/** What the model's header says that it is. */
export function describeModel({ model }: FitReport): string {
  const { parameters, active_parameters: active, layers } = model;
  const isSparse = parameters !== null && active !== null && active < 0.8 * parameters;
  const facts = [
    model.architecture,
    parameters && `${formatParameters(parameters)} parameters${isSparse ? `, ${formatParameters(active)} active` : ''}`,
    model.quantization,
    layers && plural(layers, 'layer'),
    ...model.traits,
  ];
  return visible(facts.filter(Boolean).join(' · '));
}

/** It names the context and the machine that it is for, so it is true even as the controls move on. */
export function Verdict({ report, fit }: { report: FitReport; fit: MachineFit }): ReactNode {
  const { context, streams } = report.settings;
  const work = `At ${plural(context, 'token')}${streams > 1 ? ` for each of ${plural(streams, 'stream')}` : ''}`;
  return (
    <>
      <div role="status">
        <p className="flex items-center gap-3 font-semibold text-lg tracking-tight">
          <FitBadge label={fit.label} large /> {HEADLINES[fit.label]}
          {Boolean(fit.spilled_bytes) && ', partly on the CPU'}
        </p>
        <p className="wrap-anywhere mt-2 text-muted tabular-nums leading-6 max-sm:min-h-18">
          {report.basis === 'size' ? 'By its size alone' : work} it needs about{' '}
          <strong className="font-medium text-ink">{formatBytes(fit.peak_bytes)}</strong>
          {fit.label === 'fail' ? ', more than the ' : ' of the '}
          {formatBytes(fit.usable_bytes)} usable on <span className="text-ink">{visible(fit.machine)}</span>.
        </p>
      </div>
      <MemoryBar fit={fit} />
      <Breakdown fit={fit} />
    </>
  );
}
