import { AlertDialog } from 'radix-ui';
import { type ReactNode, type RefObject, useState } from 'react';
import { plural } from '../../../core/format.ts';
import { laneNames } from '../../../core/lane-names.ts';
import type { Run } from '../../../core/run.ts';
import { listSome, visible } from '../../../core/text.ts';
import { useDeleteRuns } from '../../data/actions.ts';
import { formatTime } from '../../run/describe.ts';
import { Button, buttonStyle } from '../../ui/button.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';

interface Props {
  runs: Run[];
  /** Takes the focus back, since the menu item that opened the dialog is gone by then. */
  opener: RefObject<HTMLElement | null>;
  onClose(): void;
}

function describe(runs: Run[]): { title: string; subject: string } {
  const [run] = runs;
  if (!run || runs.length > 1)
    return { title: plural(runs.length, 'run'), subject: 'They will be deleted with all their' };
  const what = `The ${run.kind} of ${visible(listSome(laneNames(run.spec), 4))} from ${formatTime(run.started_at)}`;
  return { title: `this ${run.kind}`, subject: `${what} will be deleted with all its` };
}

export function DeleteDialog({ runs: chosen, opener, onClose }: Props): ReactNode {
  const remove = useDeleteRuns();
  // What is asked about stays what is deleted, however the list changes behind the dialog.
  const [runs] = useState(chosen);
  const { title, subject } = describe(runs);
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className="fixed inset-0 z-30 grid place-items-center overflow-auto bg-[#0008] p-4">
          <AlertDialog.Content
            onCloseAutoFocus={(): void => opener.current?.focus()}
            className={`${PANEL} w-full max-w-md space-y-3 p-5 shadow-xl`}
          >
            <AlertDialog.Title className="font-semibold text-base">Delete {title}?</AlertDialog.Title>
            <AlertDialog.Description className="text-muted leading-relaxed">
              {subject} results. This cannot be undone.
            </AlertDialog.Description>
            <Problem error={remove.error} />
            <div className="flex justify-end gap-2 pt-1">
              <AlertDialog.Cancel className={buttonStyle()}>Keep {runs.length > 1 ? 'them' : 'it'}</AlertDialog.Cancel>
              <Button
                look="danger"
                disabled={remove.isPending}
                onClick={(): void =>
                  remove.mutate(
                    runs.map(({ id }) => id),
                    { onSuccess: onClose },
                  )
                }
              >
                Delete
              </Button>
            </div>
          </AlertDialog.Content>
        </AlertDialog.Overlay>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
