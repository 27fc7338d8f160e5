import { type ReactNode, useState } from 'react';
import type { Edited } from '../../../../core/data/registry.ts';
import { Button } from '../../../ui/button.tsx';
import { Confirm } from '../../../ui/confirm.tsx';
import { useWrite } from '../queries.ts';
import { effectOf, useSay } from '../said.ts';

interface Props {
  /** Such as `the GPU h200`. */
  what: string;
  /** It ships, and so is reset and not removed. */
  isShipped: boolean;
  description: string;
  remove(): Promise<Edited>;
  onDone(): void;
}

/** A button that takes off the user's part of an entry or a price set, once that is confirmed. */
export function Removal({ what, isShipped, description, remove, onDone }: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const say = useSay();
  const verb = isShipped ? 'Reset' : 'Remove';
  const action = useWrite(remove, (edited) => {
    say(`${isShipped ? 'Reset' : 'Removed'} ${what}.${effectOf(edited)}`);
    onDone();
  });
  return (
    <>
      <Button look="danger" onClick={(): void => setAsking(true)}>
        {isShipped ? 'Reset to what ships' : 'Remove'}
      </Button>
      {isAsking && (
        <Confirm
          title={`${verb} ${what}?`}
          description={description}
          yes={`${verb} it`}
          action={action}
          onConfirm={action.mutate}
          onClose={(): void => setAsking(false)}
        />
      )}
    </>
  );
}
