import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isWeightsFlag } from '../../core/fleet/weights-flags.ts';
import { formatCount } from '../../core/format.ts';
import type { Flag, Result } from '../../core/result.ts';
import { listSome, visible } from '../../core/text.ts';
import { PANEL } from '../ui/panel.tsx';
import { describeLoads } from './describe.ts';
import type { RunView } from './view.ts';

export function flagName(code: string): string {
  return visible(code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' '));
}

function distinctFlags(results: Result[]): { flag: Flag; raisedBy: Result[] }[] {
  const groups = new Map<string, { flag: Flag; raisedBy: Result[] }>();
  for (const result of results) {
    for (const flag of result.flags) {
      const key = flag.code + flag.message;
      groups.set(key, { flag, raisedBy: [...(groups.get(key)?.raisedBy ?? []), result] });
    }
  }
  return [...groups.values()];
}

const MOST_NAMED = 8;

/** Which results a flag is about. Empty when it is about them all. */
function scopeOf(raisedBy: Result[], { run, lanes, results }: RunView): string {
  if (raisedBy.length === results.length) return '';
  const parts = lanes.flatMap((lane) => {
    const own = raisedBy.filter((result) => result.lane === lane.index);
    if (own.length === 0) return [];
    if (own.length === lane.results.length) return [lane.name];
    const points =
      run.spec.kind !== 'race' ? describeLoads(own) : `${own.map(({ isl }) => formatCount(isl)).join(' / ')} tokens in`;
    return [lanes.length > 1 ? `${lane.name} at ${points}` : `at ${points}`];
  });
  return ` (${parts.length > MOST_NAMED ? listSome(parts, MOST_NAMED) : parts.join('; ')})`;
}

/** Each message gives the symptom, the likely cause and the remedy. */
export function FlagList({ label, flags }: { label: string; flags: (Flag & { scope?: string })[] }): ReactNode {
  if (flags.length === 0) return null;
  return (
    <ul aria-label={label} className={`${PANEL} space-y-2 px-4 py-3 text-[13px] text-muted`}>
      {flags.map(({ code, message, scope }) => (
        <li key={code + message} className="flex gap-3">
          <TriangleAlert className="mt-0.5 size-4 shrink-0 text-warn" />
          <span className="min-w-0">
            <span className="font-medium text-ink">{flagName(code)}</span>
            {scope}: {visible(message)}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** Reasons to doubt a run's figures, each said once. */
export function Flags({ view }: { view: RunView }): ReactNode {
  // The cautions above the lanes have said that once for them all.
  const isUnsaid = ({ flag }: { flag: Flag }): boolean => flag.code !== 'shared_host' && !isWeightsFlag(flag);
  const flags = distinctFlags(view.results)
    .filter(isUnsaid)
    .map(({ flag, raisedBy }) => ({ ...flag, scope: scopeOf(raisedBy, view) }));
  return <FlagList label={`Flags on the ${view.run.kind}`} flags={flags} />;
}
