import { Ban, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { Finding } from '../../../core/fleet/preflight.ts';
import { visible } from '../../../core/text.ts';
import { useErrand } from '../../data/tasks.ts';
import { TaskProgress } from '../../fleet/task-progress.tsx';
import { Button } from '../../ui/button.tsx';
import { Prose } from '../../ui/command.tsx';
import { Problem } from '../../ui/states.tsx';

interface Props {
  finding: Finding;
  /** A fix would disturb what is being timed. */
  paused: boolean;
  /** Each time that this rises, the fix is sent as if its button had been pressed. */
  presses: number;
}

/** One thing in the way, with the button that mends it. */
export function FindingRow({ finding: { message, blocks, machine, fix }, paused, presses }: Props): ReactNode {
  const { send, task, working, error } = useErrand();
  const [before] = useState(presses);
  const press = useEffectEvent(() => fix && !working && send(fix));
  useEffect(() => {
    if (presses > before) press();
  }, [presses, before]);
  const Icon = blocks ? Ban : TriangleAlert;
  return (
    <li className="flex gap-2.5 px-3 py-2.5">
      <Icon
        role="img"
        aria-label={blocks ? 'Left out' : 'Warning'}
        className={`mt-0.5 size-4 shrink-0 ${blocks ? 'text-bad' : 'text-warn'}`}
      />
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <div className="flex flex-wrap items-start gap-x-4 gap-y-2">
          <p className="wrap-anywhere min-w-0 flex-1 basis-64 leading-5">
            <Prose text={message} />
          </p>
          {fix && (
            <span className="flex max-w-full sm:-my-1.5 *:max-w-full">
              <Button
                aria-description={machine ? `On ${visible(machine)}` : undefined}
                disabled={working || paused}
                onClick={(): void => send(fix)}
              >
                <span className="truncate">{visible(fix.label)}</span>
              </Button>
            </span>
          )}
        </div>
        {task && <TaskProgress task={task} />}
        <Problem error={error} />
      </div>
    </li>
  );
}
