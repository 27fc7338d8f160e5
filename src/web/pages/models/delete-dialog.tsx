import { AlertDialog } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import type { ModelCopy } from '../../../core/fleet/models.ts';
import { formatBytes } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { Button, buttonStyle } from '../../ui/button.tsx';
import { PANEL } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';
import { useChangeOn } from './data.ts';

interface Props {
  machine: { id: string; name: string };
  copy: ModelCopy;
  isRequired: boolean;
  onClose(): void;
}

export function DeleteDialog({ machine, copy, isRequired, onClose }: Props): ReactNode {
  const remove = useChangeOn(machine.id, 'delete');
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const { engine, name, size_bytes } = copy;
  const keeper = copy.framework === 'built-in' ? "Pitwall's models folder" : `Ollama at ${engine}`;
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className="fixed inset-0 z-30 grid grid-cols-1 place-items-center overflow-auto bg-[#0008] p-4">
          <AlertDialog.Content
            onCloseAutoFocus={(): void => opener?.focus()}
            className={`${PANEL} w-full max-w-md space-y-3 p-5 shadow-xl`}
          >
            <AlertDialog.Title className="wrap-anywhere font-semibold text-base">
              Delete {visible(name)} from {visible(machine.name)}?
            </AlertDialog.Title>
            <AlertDialog.Description className="text-muted leading-relaxed">
              It {size_bytes === null ? 'is' : `takes ${formatBytes(size_bytes)}`} in {visible(keeper)}. Its results
              stay.
              {isRequired && ' It is required, so the next sync will download it again.'}
            </AlertDialog.Description>
            <Problem error={remove.error} />
            <div className="flex justify-end gap-2 pt-1">
              <AlertDialog.Cancel className={buttonStyle()}>Keep it</AlertDialog.Cancel>
              <Button
                look="danger"
                disabled={remove.isPending}
                onClick={(): void => remove.mutate({ engine, model: name }, { onSuccess: onClose })}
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
