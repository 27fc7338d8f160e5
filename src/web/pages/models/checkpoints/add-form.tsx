import { Plus } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { visible } from '../../../../core/text.ts';
import { readText, TextField } from '../../../fields/fields.tsx';
import { Button } from '../../../ui/button.tsx';
import { Problem } from '../../../ui/states.tsx';
import { useAddCheckpoint } from './data.ts';

const OUTCOMES = { new: 'Listed as', changed: 'Changed', known: 'Already listed as' };

export function AddForm(): ReactNode {
  const addition = useAddCheckpoint();
  const { data: added } = addition;

  function add(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = event.currentTarget;
    const [url = '', sha256, name, label] = ['url', 'sha256', 'name', 'label'].map((key) =>
      readText(new FormData(form), key),
    );
    addition.mutate({ url, sha256, name, label }, { onSuccess: () => form.reset() });
  }

  return (
    <form onSubmit={add} aria-label="Add a checkpoint" className="space-y-3 border-t p-4">
      <div className="grid max-w-4xl gap-3 sm:grid-cols-3">
        <div className="sm:col-span-3">
          <TextField
            name="url"
            inputMode="url"
            required
            label="Address of a checkpoint"
            hint="The download link of a .safetensors file. A token in it stays on the hub, and is never shown again."
          />
        </div>
        <TextField name="sha256" label="SHA-256 (optional)" hint="Otherwise the first download's is recorded." />
        <TextField name="name" label="File name (optional)" hint="Needed when the address ends in none." />
        <TextField name="label" label="Label (optional)" maxLength={200} />
      </div>
      <div className="flex flex-wrap items-center gap-3">
        <Button type="submit" disabled={addition.isPending}>
          <Plus /> Add checkpoint
        </Button>
        <p role="status" className="wrap-anywhere text-muted text-xs">
          {added && visible(`${OUTCOMES[added.status]} ${added.checkpoint.filename}.`)}
        </p>
      </div>
      <Problem error={addition.error} />
    </form>
  );
}
