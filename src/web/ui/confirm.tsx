import { AlertDialog } from 'radix-ui';
import { type ReactNode, type RefObject, useState } from 'react';
import { Button, buttonStyle } from './button.tsx';
import { OVERLAY } from './dialog.tsx';
import { PANEL } from './panel.tsx';
import { Problem } from './states.tsx';

interface Props {
  title: string;
  description: ReactNode;
  warning?: ReactNode;
  /** The words on its two buttons. */
  yes?: string;
  no?: string;
  /** The request that `onConfirm` sends. */
  action: { error: Error | null; isPending: boolean };
  /** Takes the focus back, where what opened the dialog is gone by then, as a menu's item is. */
  opener?: RefObject<HTMLElement | null>;
  onConfirm(): void;
  onClose(): void;
}

/** Asks before something is destroyed. Open for as long as it is drawn. */
export function Confirm(props: Props): ReactNode {
  const { title, description, warning, yes = 'Delete', no = 'Keep it', action, opener, onConfirm, onClose } = props;
  const [focused] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <AlertDialog.Root open onOpenChange={onClose}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className={OVERLAY}>
          <AlertDialog.Content
            onCloseAutoFocus={(): void => (opener?.current ?? focused)?.focus()}
            className={`${PANEL} w-full max-w-md space-y-3 p-5 shadow-xl`}
          >
            <AlertDialog.Title className="wrap-anywhere font-semibold text-base">{title}</AlertDialog.Title>
            <AlertDialog.Description className="text-muted leading-relaxed">{description}</AlertDialog.Description>
            {warning && <p className="text-warn">{warning}</p>}
            <Problem error={action.error} />
            <div className="flex justify-end gap-2 pt-1">
              <AlertDialog.Cancel className={buttonStyle()}>{no}</AlertDialog.Cancel>
              <Button look="danger" disabled={action.isPending} onClick={onConfirm}>
                {yes}
              </Button>
            </div>
          </AlertDialog.Content>
        </AlertDialog.Overlay>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
