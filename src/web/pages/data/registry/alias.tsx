import { type ReactNode, useState } from 'react';
import { labelOf, type Names } from '../../../../core/dashboard/names.ts';
import type { InboxItem } from '../../../../core/data/registry.ts';
import { plural } from '../../../../core/format.ts';
import type { Change } from '../../../../core/registry/change.ts';
import { listSome, visible } from '../../../../core/text.ts';
import { request } from '../../../data/http.ts';
import { SelectField } from '../../../fields/fields.tsx';
import { Dialog } from '../../../ui/dialog.tsx';
import { FormFoot } from '../../../ui/form-foot.tsx';
import { useWrite } from '../queries.ts';
import { effectOf, useSay } from '../said.ts';
import { NOUNS } from './fields.ts';

/** All of them, or none. */
export const addEntries = (entries: Change[]): Promise<{ resolved: number }> =>
  request('POST', '/api/registry', { entries });

/** Makes an inbox's names mean an entry that is there already. */
export function AliasDialog({ item, names, onClose }: { item: InboxItem; names: Names; onClose(): void }): ReactNode {
  const { kind, as_alias: entry, results } = item;
  const [key, setKey] = useState('');
  const say = useSay();
  const save = useWrite(
    () => addEntries([{ kind, key, entry }]),
    (edited) => {
      say(`Added the name to the ${NOUNS[kind]} ${key}.${effectOf(edited)}`);
      onClose();
    },
  );
  const options = Object.keys(names.entries[kind])
    .map((one) => ({ key: one, label: labelOf(names, kind, one) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  const priced = kind === 'gpu' ? ', and take its prices' : '';
  return (
    <Dialog
      title={`Alias ${visible(listSome(Object.values(entry).flat(), 3))}`}
      description={`Its ${plural(results, 'result')} will count as that ${NOUNS[kind]}'s${priced}.`}
      onClose={onClose}
    >
      <form
        className="space-y-4"
        onSubmit={(event): void => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <SelectField
          label="It is another name for"
          required
          value={key}
          onChange={({ target }): void => setKey(target.value)}
        >
          <option value="">Choose a {NOUNS[kind]}</option>
          {options.map((one) => (
            <option key={one.key} value={one.key}>
              {one.label} ({one.key})
            </option>
          ))}
        </SelectField>
        <FormFoot action="Add the alias" save={save} onClose={onClose} />
      </form>
    </Dialog>
  );
}
