import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { isWeightsFlag } from '../../core/fleet/weights-flags.ts';
import { formatCount } from '../../core/format.ts';
import type { Flag, Result } from '../../core/result.ts';
import { runNoun } from '../../core/run-nouns.ts';
import { describeLoads } from '../../core/run-words.ts';
import { capitalized, listSome, visible } from '../../core/text.ts';
import { PANEL } from '../ui/panel.tsx';
import type { RunView } from './view.ts';

export function flagName(code: string): string {
  return visible(capitalized(code.replaceAll('_', ' ')));
}

export function distinctFlags(results: Result[]): { flag: Flag; raisedBy: Result[] }[] {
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

type Scoped = Flag & { scope?: string };

function Words({ code, message, scope }: Scoped): ReactNode {
  return (
    <p>
      <span className="font-medium text-ink">{flagName(code)}</span>
      {scope}: {visible(message)}
    </p>
  );
}

/** A message holds its own figures, so a fleet's sweep may have one of a kind for each point of each machine. */
const MOST_ALIKE = 3;

function Alike({ flags }: { flags: Scoped[] }): ReactNode {
  const all = flags.map((flag) => <Words key={flag.message} {...flag} />);
  if (all.length <= MOST_ALIKE) return all;
  return (
    <>
      {all[0]}
      <details className="space-y-2">
        <summary className="action w-fit">{formatCount(all.length - 1)} more like it</summary>
        {all.slice(1)}
      </details>
    </>
  );
}

/** Each message gives the symptom, the likely cause and the remedy. */
export function FlagList({ label, flags }: { label: string; flags: Scoped[] }): ReactNode {
  if (flags.length === 0) return null;
  return (
    <ul aria-label={label} className={`${PANEL} space-y-2 px-4 py-3 text-[13px] text-muted`}>
      {[...new Set(flags.map(({ code }) => code))].map((code) => (
        <li key={code} className="flex gap-3">
          <TriangleAlert className="mt-0.5 size-4 shrink-0 text-warn" />
          <div className="min-w-0 space-y-2">
            <Alike flags={flags.filter((flag) => flag.code === code)} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** Reasons to doubt a run's figures, each said once. */
export function Flags({ view }: { view: RunView }): ReactNode {
  // The cautions above the lanes have said that once for them all.
  const isUnsaid = ({ flag }: { flag: Flag }): boolean =>
    (flag.code !== 'shared_host' || view.run.kind === 'plan') && !isWeightsFlag(flag);
  const flags = distinctFlags(view.results)
    .filter(isUnsaid)
    .map(({ flag, raisedBy }) => ({ ...flag, scope: scopeOf(raisedBy, view) }));
  return <FlagList label={`Flags on the ${runNoun(view.run.kind)}`} flags={flags} />;
}
