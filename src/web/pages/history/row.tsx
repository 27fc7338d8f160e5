import { Link } from '@tanstack/react-router';
import { Ellipsis, RotateCw, Trash2, TriangleAlert } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { RunWithResults } from '../../../core/api.ts';
import { ABSENT } from '../../../core/format.ts';
import { laneNamesOf, runTitle } from '../../../core/lane-names.ts';
import { whyNotAgain } from '../../../core/repeatable.ts';
import { runNoun } from '../../../core/run-nouns.ts';
import { isAcrossFleet } from '../../../core/run-spec.ts';
import { describeWork } from '../../../core/run-words.ts';
import { visible } from '../../../core/text.ts';
import { useHubBusy } from '../../data/live.ts';
import { useIsAdmin } from '../../data/queries.ts';
import { ExportItems } from '../../run/controls.tsx';
import { flagName } from '../../run/flags.tsx';
import { runLink } from '../../run/link.ts';
import { BaselineBadge, usePin } from '../../run/pin.tsx';
import { Status } from '../../run/status.tsx';
import { hasFlag } from '../../run/view.ts';
import { Button } from '../../ui/button.tsx';
import { Figure } from '../../ui/figure.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { Problem } from '../../ui/states.tsx';
import { formatTime } from '../../ui/time.ts';
import { Against } from './against.tsx';
import { DeleteDialog } from './delete-dialog.tsx';
import { headlineOf } from './headline.ts';

interface Props extends RunWithResults {
  imported: boolean;
  isChosen: boolean;
  onChoose(isChosen: boolean): void;
  onAgain(): void;
}

export function RunRow({ run, results, imported, isChosen, onChoose, onAgain }: Props): ReactNode {
  const menuButton = useRef<HTMLButtonElement>(null);
  const [deleting, setDeleting] = useState(false);
  const admin = useIsAdmin();
  const busy = useHubBusy();
  const pin = usePin({ run, results });
  const names = laneNamesOf(run.spec, results).map((name) => visible(name));
  const headline = headlineOf({ run, results }, names);
  const flags = [...new Set(results.flatMap((result) => result.flags.map(({ code }) => flagName(code))))];
  const origin = imported && `Imported from ${run.machine.name}`;
  const summary = [formatTime(run.started_at), origin, run.label, describeWork(run.spec)].filter(Boolean).join(' · ');
  const trigger = (
    <Button
      ref={menuButton}
      look="icon"
      aria-label={`Actions for the ${runNoun(run.kind)} of ${formatTime(run.started_at)}`}
    >
      <Ellipsis />
    </Button>
  );
  return (
    <li className="relative grid grid-cols-[1fr_auto_auto] items-center gap-x-4 gap-y-2 py-3 pr-4 pl-12 md:grid-cols-[1fr_15rem_6.5rem_auto]">
      <input
        type="checkbox"
        aria-label={`Select the ${runNoun(run.kind)} of ${formatTime(run.started_at)}`}
        className="absolute top-3.5 left-4 size-4"
        disabled={run.status === 'running'}
        checked={isChosen}
        onChange={({ target }): void => onChoose(target.checked)}
      />
      <div className="min-w-0 max-md:col-span-full">
        <Link {...runLink(run)} className="wrap-anywhere mr-1 rounded font-medium hover:text-link hover:underline">
          <span className="capitalize">{run.kind}</span>:{' '}
          {run.spec.kind === 'plan' || isAcrossFleet(run.spec)
            ? visible(runTitle(run.spec, names, 3))
            : names.join(' vs ')}
        </Link>{' '}
        {pin.isPinned && <BaselineBadge />}
        <p className="mt-0.5 text-muted text-xs">{visible(summary)}</p>
        {run.status === 'failed' && run.error && (
          <p className="mt-1 line-clamp-2 text-bad text-xs">{visible(run.error)}</p>
        )}
        <Against run={run} results={results} shown={headline?.result.id} />
        <Problem error={pin.error} />
        {flags.length > 0 && (
          <p className="mt-1 flex gap-1.5 text-muted text-xs">
            <TriangleAlert aria-label="Flags" role="img" className="mt-px size-3.5 shrink-0 text-warn" />
            {flags.join(', ')}
          </p>
        )}
      </div>
      <div className="min-w-0 text-muted text-xs md:text-right">
        <p className="font-semibold text-base text-ink">
          <Figure
            text={headline?.figure ?? ABSENT}
            unit={headline?.unit}
            rough={headline !== null && hasFlag(headline.result, 'tokens_estimated')}
          />
        </p>
        {headline && <p>{headline.meaning}</p>}
        {headline && names.length > 1 && <p className="truncate">{names[headline.result.lane]}</p>}
      </div>
      <div className="flex justify-end">
        <Status status={run.status} />
      </div>
      <div>
        <Menu trigger={trigger}>
          <ExportItems id={run.id} />
          {admin && (
            <>
              {pin.isOffered && (
                <MenuItem disabled={run.status === 'running'} onSelect={pin.toggle}>
                  {pin.label}
                </MenuItem>
              )}
              {whyNotAgain(run.spec) === null && (
                <MenuItem disabled={busy} onSelect={onAgain}>
                  <RotateCw /> Run again
                </MenuItem>
              )}
              <MenuItem disabled={run.status === 'running'} onSelect={(): void => setDeleting(true)}>
                <Trash2 /> Delete…
              </MenuItem>
            </>
          )}
        </Menu>
        {deleting && <DeleteDialog runs={[run]} opener={menuButton} onClose={(): void => setDeleting(false)} />}
      </div>
    </li>
  );
}
