import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { buttonStyle } from './button.tsx';
import { PANEL } from './panel.tsx';

export const OVERLAY = 'fixed inset-0 z-30 grid grid-cols-1 place-items-center overflow-auto bg-[#0008] p-4';

interface Props {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is drawn. The focus then goes back to where it was. */
export function Dialog({ title, description, wide = false, onClose, children }: Props): ReactNode {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY}>
          <Radix.Content
            {...(description ? {} : { 'aria-describedby': undefined })}
            onCloseAutoFocus={(): void => opener?.focus()}
            className={`${PANEL} relative w-full space-y-4 p-5 shadow-xl ${wide ? 'max-w-3xl' : 'max-w-lg'}`}
          >
            <div className="pr-8">
              <Radix.Title className="wrap-anywhere font-semibold text-base">{title}</Radix.Title>
              {description && (
                <Radix.Description className="mt-1 text-muted leading-relaxed">{description}</Radix.Description>
              )}
            </div>
            {children}
            <Radix.Close aria-label="Close" className={`${buttonStyle('icon')} absolute top-3.5 right-3.5`}>
              <X />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
