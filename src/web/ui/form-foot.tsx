import type { ReactNode } from 'react';
import { Button } from './button.tsx';
import { Problem } from './states.tsx';

interface Props {
  save: { error: unknown; isPending: boolean };
  /** The error is shown beside its fields. */
  isPlaced?: boolean;
  action: string;
  aside?: ReactNode;
  onClose(): void;
}

/** The end of a form in a dialog: why it was refused, and its buttons. */
export function FormFoot({ save, isPlaced, action, aside, onClose }: Props): ReactNode {
  return (
    <>
      <Problem error={isPlaced ? 'Nothing was saved. Correct the fields that are marked.' : save.error} />
      <div className="flex flex-wrap justify-end gap-2">
        <div className="mr-auto flex flex-wrap gap-2">{aside}</div>
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" type="submit" disabled={save.isPending}>
          {action}
        </Button>
      </div>
    </>
  );
}
