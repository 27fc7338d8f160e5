import { useLocation, useNavigate } from '@tanstack/react-router';
import { type ReactNode, type SubmitEvent, useState } from 'react';
import { visible } from '../../../../core/text.ts';
import { readText, TextField } from '../../../fields/fields.tsx';
import { Button } from '../../../ui/button.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { Problem } from '../../../ui/states.tsx';
import { useAddMachine } from './data.ts';
import { Invitation } from './invitation.tsx';

const HASH = 'add';

/** Open while the address ends in #add. */
export function AddDialog(): ReactNode {
  const navigate = useNavigate();
  const isOpen = useLocation({ select: ({ hash }) => hash === HASH });
  return isOpen && <Steps onClose={(): void => void navigate({ to: '/machine', search: true, replace: true })} />;
}

function Steps({ onClose }: { onClose(): void }): ReactNode {
  const add = useAddMachine();
  const [chosen, choose] = useState<{ id?: string; name?: string } | null>(null);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const name = readText(new FormData(event.currentTarget), 'name');
    if (name === undefined) choose({});
    else add.mutate({ name }, { onSuccess: ({ machine }) => choose(machine) });
  }

  const description =
    !chosen && 'One pasted command installs Pitwall from this hub and enrols the machine. It needs no open port.';
  return (
    <Dialog wide={chosen !== null} title="Add machine" description={description} onClose={onClose}>
      {chosen ? (
        <Invitation
          machine={chosen.id}
          advice={`Paste this in a terminal on ${visible(chosen.name ?? 'the machine')}.`}
          next={<Button onClick={(): void => choose(null)}>Add another</Button>}
        />
      ) : (
        <form onSubmit={submit} onChange={(): void => add.reset()} className="space-y-4">
          <TextField
            autoFocus
            name="name"
            label="Name"
            maxLength={200}
            placeholder="Such as studio"
            hint="Left empty, it goes by its host name."
          />
          <Problem error={add.error} />
          <Button type="submit" look="primary" disabled={add.isPending}>
            Get the command
          </Button>
        </form>
      )}
    </Dialog>
  );
}
