import type { ReactNode, SubmitEvent } from 'react';
import type { MemberView } from '../../../../core/fleet/member.ts';
import { visible } from '../../../../core/text.ts';
import { usePatchMachine } from '../../../data/machines.ts';
import { CONTROL, Field, readText, SelectField, TextField } from '../../../fields/fields.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { FormFoot } from '../../../ui/form-foot.tsx';

const LOGOS = { '': 'By its GPU', nvidia: 'NVIDIA', amd: 'AMD', apple: 'Apple', intel: 'Intel', other: 'Other' };
const FIELDS = ['name', 'label', 'vendor', 'address', 'notes'] as const;

export function EditDialog({ member, onClose }: { member: MemberView; onClose(): void }): ReactNode {
  const save = usePatchMachine(member.id);

  function submit(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    // Only what was changed, or the hub's own machine would get its detected name as an override.
    const changed = FIELDS.map((field) => [field, readText(form, field) ?? (field === 'name' ? '' : null)] as const);
    save.mutate(Object.fromEntries(changed.filter(([field, text]) => text !== member[field])), { onSuccess: onClose });
  }

  return (
    <Dialog title={`Edit ${visible(member.name)}`} onClose={onClose}>
      <form onSubmit={submit} onChange={(): void => save.reset()} className="space-y-4">
        <TextField
          required
          name="name"
          label="Name"
          maxLength={200}
          defaultValue={member.name}
          hint="What commands and new results call it."
        />
        <div className="grid grid-cols-2 gap-3">
          <TextField name="label" label="Label" maxLength={200} defaultValue={member.label ?? ''} />
          <SelectField name="vendor" label="Logo" defaultValue={member.vendor ?? ''}>
            {Object.entries(LOGOS).map(([value, words]) => (
              <option key={value} value={value}>
                {words}
              </option>
            ))}
          </SelectField>
        </div>
        {!member.own && (
          <TextField
            name="address"
            label="Address"
            maxLength={2000}
            defaultValue={member.address ?? ''}
            placeholder="None: its agent dials the hub"
            hint="For the hub to dial an agent that listens with --port."
          />
        )}
        <Field label="Notes">
          {(link): ReactNode => (
            <textarea
              name="notes"
              rows={3}
              maxLength={4000}
              defaultValue={member.notes ?? ''}
              className={CONTROL}
              {...link}
            />
          )}
        </Field>
        <FormFoot action="Save" save={save} onClose={onClose} />
      </form>
    </Dialog>
  );
}
