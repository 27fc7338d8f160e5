// What can be done to a machine, from its card or its own page.
import { useNavigate } from '@tanstack/react-router';
import { Ellipsis, Pencil, SquareTerminal, Trash2 } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { MemberView } from '../../../../core/fleet/member.ts';
import { visible } from '../../../../core/text.ts';
import { buttonStyle } from '../../../ui/button.tsx';
import { Confirm } from '../../../ui/confirm.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { Menu, MenuItem } from '../../../ui/menu.tsx';
import { useRemoveMachine } from './data.ts';
import { EditDialog } from './edit-dialog.tsx';
import { Invitation } from './invitation.tsx';

interface Props {
  member: MemberView;
  onClose(): void;
}

function RemoveDialog({ member: { id, name, busy }, onClose }: Props): ReactNode {
  const remove = useRemoveMachine(id);
  const navigate = useNavigate();
  const leave = (): void => void navigate({ to: '/machine', replace: true, resetScroll: false });
  return (
    <Confirm
      title={`Remove ${visible(name)}?`}
      description="Its credential is revoked and its link ends. Its results stay, with their cost."
      warning={busy && 'It is running a job, whose unfinished points will be lost.'}
      yes="Remove"
      action={remove}
      onConfirm={(): void => remove.mutate({ force: busy }, { onSuccess: leave })}
      onClose={onClose}
    />
  );
}

export function CommandDialog({ member: { id, name, last_seen_at }, onClose }: Props): ReactNode {
  // As it was when this opened, so that the words do not change when it arrives.
  const [isNew] = useState(last_seen_at === null);
  const advice = isNew
    ? 'Paste this in a terminal there.'
    : "Stop its agent, and paste this in a terminal there. It gets this hub's release, and keeps its results.";
  return (
    <Dialog wide title={`${isNew ? 'Enrol' : 'Update'} ${visible(name)}`} onClose={onClose}>
      <Invitation machine={id} advice={advice} />
    </Dialog>
  );
}

const DIALOGS = { edit: EditDialog, command: CommandDialog, remove: RemoveDialog };

export function ManageMenu({ member }: { member: MemberView }): ReactNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS | null>(null);
  const trigger = useRef<HTMLButtonElement>(null);
  const Open = open && DIALOGS[open];
  const opener = (dialog: keyof typeof DIALOGS) => (): void => {
    // A dialog gives the focus back to where it was, and the menu's item will have gone by then.
    trigger.current?.focus();
    setOpen(dialog);
  };
  return (
    <>
      <Menu
        trigger={
          <button
            ref={trigger}
            type="button"
            aria-label={`Manage ${visible(member.name)}`}
            className={buttonStyle('icon')}
          >
            <Ellipsis />
          </button>
        }
      >
        <MenuItem onSelect={opener('edit')}>
          <Pencil /> Edit
        </MenuItem>
        {!member.own && (
          <>
            <MenuItem onSelect={opener('command')}>
              <SquareTerminal /> {member.last_seen_at ? 'Update or enrol again' : 'Get its command'}
            </MenuItem>
            <MenuItem onSelect={opener('remove')}>
              <Trash2 /> Remove
            </MenuItem>
          </>
        )}
      </Menu>
      {Open && <Open member={member} onClose={(): void => setOpen(null)} />}
    </>
  );
}
