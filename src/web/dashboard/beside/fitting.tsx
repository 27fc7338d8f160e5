import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { labelOf, type Names } from '../../../core/dashboard/names.ts';
import type { ModelVerdict, PublishedFit } from '../../../core/dashboard/published-fit.ts';
import { formatBytes, formatCount } from '../../../core/format.ts';
import { listSome, visible } from '../../../core/text.ts';
import { request } from '../../data/http.ts';
import { Prose } from '../../ui/command.tsx';
import { FitBadge } from '../../ui/fit-badge.tsx';
import { Problem } from '../../ui/states.tsx';

interface Props {
  names: Names;
  onOpen(model: string, precision: string): void;
}

const nameOf = ({ model, precision }: ModelVerdict, names: Names): string =>
  `${labelOf(names, 'model', model)} at ${labelOf(names, 'precision', precision)}`;

function OnMachine({ machine, names, onOpen }: Props & { machine: PublishedFit['machines'][number] }): ReactNode {
  const { name, doubt, verdicts } = machine;
  const [smallest] = verdicts;
  const fitting = verdicts.filter(({ label }) => label !== 'fail');
  if (!smallest) return null;
  return (
    <li className="flex flex-wrap items-center gap-x-4 gap-y-1">
      <span title={doubt ?? undefined} className="wrap-anywhere font-medium">
        {visible(name)}{' '}
        <span className="font-normal text-muted">
          {formatBytes(smallest.usable_bytes)} usable{doubt && ', offline'}
        </span>
      </span>
      {fitting.length === 0 && (
        <span className="text-muted">
          None fits. The smallest, {nameOf(smallest, names)}, needs about {formatBytes(smallest.peak_bytes)}.
        </span>
      )}
      {fitting.map((verdict) => (
        <span key={nameOf(verdict, names)} className="flex flex-wrap items-center gap-x-1.5">
          <FitBadge label={verdict.label} />
          <button
            type="button"
            className="action min-h-6 text-left"
            onClick={(): void => onOpen(verdict.model, verdict.precision)}
          >
            {nameOf(verdict, names)}
          </button>
          <span className="text-muted tabular-nums">≈{formatBytes(verdict.peak_bytes)}</span>
        </span>
      ))}
    </li>
  );
}

function basisOf({ context, size_factor, machines, unsized, notes }: PublishedFit, names: Names): string {
  const labels = (models: string[]): string =>
    listSome(
      [...new Set(models)].map((one) => labelOf(names, 'model', one)),
      4,
    );
  const bySize = (machines[0]?.verdicts ?? []).filter(({ basis }) => basis === 'size').map(({ model }) => model);
  return [
    `Estimated from the registry's parameters and bits per weight, for one user at ${formatCount(context)} tokens.`,
    'It goes by memory alone, and not by whether your engine runs that precision. The Fit page reads a real file.',
    bySize.length > 0 && `For ${labels(bySize)} the peak is taken as ${size_factor} × the weights.`,
    unsized.length > 0 && `The registry has no size for ${labels(unsized)}.`,
    ...notes,
  ]
    .filter(Boolean)
    .join(' ');
}

/** For admins, since it tells of the machines' memory. */
export function Fitting({ names, onOpen }: Props): ReactNode {
  const { data, error } = useQuery({
    // Under `runs`, so that an import or a change to the registry refreshes it.
    queryKey: ['runs', 'dashboard', 'published-fit'],
    queryFn: (): Promise<PublishedFit> => request('GET', '/api/fit/published'),
    staleTime: 30_000,
  });
  if (data && !data.machines.some(({ verdicts }) => verdicts.length + data.unsized.length > 0)) return null;
  return (
    <div className="space-y-1.5 border-t px-4 py-3 text-[13px]">
      <h3 className="font-medium text-xs">Published models that fit your machines</h3>
      <Problem error={error} />
      {!data && !error && <p className="text-muted">Loading…</p>}
      {data && (
        <>
          <ul className="space-y-1">
            {data.machines.map((machine) => (
              <OnMachine key={machine.name} machine={machine} names={names} onOpen={onOpen} />
            ))}
          </ul>
          <p className="text-muted text-xs leading-relaxed">
            <Prose text={basisOf(data, names)} />
          </p>
        </>
      )}
    </div>
  );
}
