import { CircleStop, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCancelRun } from '../data/actions.ts';
import { runPath } from '../data/http.ts';
import { Button } from '../ui/button.tsx';
import { MenuItem } from '../ui/menu.tsx';
import { Problem } from '../ui/states.tsx';

export function CancelButton({ id }: { id: string }): ReactNode {
  const cancel = useCancelRun();
  const asked = cancel.variables === id && (cancel.isPending || cancel.isSuccess);
  return (
    <>
      <Problem error={cancel.error} />
      <Button disabled={asked} onClick={(): void => cancel.mutate(id)}>
        <CircleStop />
        {asked ? 'Cancelling…' : 'Cancel'}
      </Button>
    </>
  );
}

export function ExportItems({ id }: { id: string }): ReactNode {
  return ['json', 'csv'].map((format) => (
    <MenuItem key={format} asChild>
      <a href={`${runPath(id)}/export?format=${format}`} download>
        <Download />
        Export {format.toUpperCase()}
      </a>
    </MenuItem>
  ));
}
