import { Check as Tick } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MemberView } from '../../../core/fleet/member.ts';
import type { Finding } from '../../../core/fleet/preflight.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { listSome, visible } from '../../../core/text.ts';
import { useFeed } from '../../data/live.ts';
import { Button } from '../../ui/button.tsx';
import { Scroller } from '../../ui/scroller.tsx';
import { Problem } from '../../ui/states.tsx';
import { FindingRow } from './finding.tsx';
import { Occupied } from './occupied.tsx';
import type { Check, Checked } from './use-preflight.ts';

function headline({ lanes, findings }: Checked): string {
  const blocked = lanes.filter(({ ready }) => !ready);
  if (blocked.length === lanes.length) return 'No lane can start.';
  if (blocked.length === 0) {
    const all = lanes.length === 1 ? 'The lane is ready' : `All ${formatCount(lanes.length)} lanes are ready`;
    return findings.length > 0 ? `${all}, with ${plural(findings.length, 'warning')}.` : `${all}.`;
  }
  const names = listSome([...new Set(blocked.map(({ machine }) => machine as string))], 4);
  return `${formatCount(lanes.length - blocked.length)} of ${plural(lanes.length, 'lane')} can start. Left out: ${visible(names)}.`;
}

function absentees(members: MemberView[]): string {
  const names = members.filter(({ excluded }) => excluded).map(({ name }) => name);
  return names.length > 0 ? ` Excluded: ${visible(listSome(names, 4))}.` : '';
}

/** A finding's words may change while its fix is at work, and the row that follows the fix must stay. */
const keyOf = ({ code, machine, message, fix }: Finding): string =>
  JSON.stringify([code, machine, fix ? [fix.path, fix.body] : message]);

/** What stands in the way of the run, as of the latest check. */
export function PreflightBanner({ check, members }: { check: Check; members: MemberView[] }): ReactNode {
  const running = useFeed(({ live }) => (live?.run.status === 'running' ? live.run : null));
  const { checked, checking, error, again } = check;
  const [presses, setPresses] = useState(0);
  const findings = new Map(
    checked?.findings.toSorted((a, b) => Number(b.blocks) - Number(a.blocks)).map((one) => [keyOf(one), one]),
  );
  const isDownload = ({ code, fix }: Finding): boolean =>
    (code === 'missing_model' || code === 'missing_checkpoint') && fix !== null;
  const downloads = [...findings.values()].filter(isDownload).length;
  const isClear = checked !== undefined && findings.size === 0 && !error;
  return (
    <section
      aria-label="Preflight"
      className={`rounded-md border text-[13px] ${findings.size > 0 ? 'border-warn/60' : ''}`}
    >
      <div className="flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-1.5">
        {running ? (
          <Occupied key={running.id} run={running} />
        ) : (
          <>
            <div className="min-w-0 flex-1 basis-48">
              <p role="status" className="wrap-anywhere flex gap-2.5 font-medium empty:hidden">
                {isClear && <Tick className="mt-0.5 size-4 shrink-0 text-good" />}
                {error
                  ? null
                  : checked
                    ? headline(checked) + absentees(members)
                    : checking
                      ? 'Checking the machines…'
                      : 'The machines have not been checked yet.'}
              </p>
              <Problem error={error} />
            </div>
            {downloads > 1 && (
              <Button onClick={(): void => setPresses(presses + 1)}>
                Fetch all {formatCount(downloads)} missing models
              </Button>
            )}
            <button
              type="button"
              aria-disabled={checking}
              className="action h-6 font-medium text-xs aria-disabled:text-muted"
              onClick={checking ? undefined : again}
            >
              {checking ? 'Checking…' : 'Check again'}
            </button>
          </>
        )}
      </div>
      {findings.size > 0 && (
        <Scroller label="What the preflight found" className="max-h-96 border-t">
          <ul className="divide-y">
            {[...findings].map(([key, finding]) => (
              <FindingRow
                key={key}
                finding={finding}
                paused={running !== null}
                presses={isDownload(finding) ? presses : 0}
              />
            ))}
          </ul>
        </Scroller>
      )}
    </section>
  );
}
