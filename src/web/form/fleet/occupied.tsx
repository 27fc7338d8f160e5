import { Link } from '@tanstack/react-router';
import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '../../../core/run.ts';
import { aRun, runNoun } from '../../../core/run-nouns.ts';
import { visible } from '../../../core/text.ts';
import { useCancelRun } from '../../data/actions.ts';
import { runLink } from '../../run/link.ts';
import { placeOf } from '../../run/seats.ts';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';

/** Stands in for the preflight's headline while the hub has a run in hand, since no check is made then. */
export function Occupied({ run }: { run: Run }): ReactNode {
  const cancel = useCancelRun();
  return (
    <>
      <div className="min-w-0 flex-1 basis-48">
        <p role="status" className="flex gap-2.5">
          <Hourglass className="mt-0.5 size-4 shrink-0 text-warn" />
          <span className="wrap-anywhere">
            <span className="font-medium">Busy: </span>
            <Link {...runLink(run)} className="link">
              {aRun(run.kind)}
            </Link>{' '}
            is running on {visible(placeOf(run))}. One job runs at a time, so that none slows another.
          </span>
        </p>
        <Problem error={cancel.error} />
      </div>
      <Button disabled={cancel.isPending} onClick={(): void => cancel.mutate(run.id)}>
        Stop that {runNoun(run.kind)}
      </Button>
    </>
  );
}
