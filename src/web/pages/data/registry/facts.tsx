// An entry that is only read.
import type { ReactNode } from 'react';
import type { ListedEntry } from '../../../../core/data/registry.ts';
import type { Entry, Kind } from '../../../../core/registry/entries.ts';
import { Dialog } from '../../../ui/dialog.tsx';
import { FactList } from '../../../ui/fact-list.tsx';
import { textOf, valueIn } from './draft.ts';
import { type EntryField, fieldsOf, NOUNS, SECTIONS } from './fields.ts';

function factsIn(entry: Entry, fields: EntryField[]): [label: string, text: string][] {
  return fields.flatMap(({ path, label, control }): [string, string][] => {
    const value = valueIn(entry, path);
    if (value === undefined) return [];
    return [[label, control === 'flag' ? (value ? 'Yes' : 'No') : textOf(value).replaceAll('\n', ', ')]];
  });
}

export const factsOf = (kind: Kind, entry: Entry): [label: string, text: string][] => factsIn(entry, fieldsOf(kind));

export function EntryFacts({ listed, onClose }: { listed: ListedEntry; onClose(): void }): ReactNode {
  const { kind, key, entry } = listed;
  return (
    <Dialog
      title={entry.label ?? key}
      description={`The ${NOUNS[kind]} ${key}. Only an admin can change it.`}
      onClose={onClose}
    >
      {SECTIONS[kind].map(({ title, fields }) => {
        const facts = factsIn(entry, fields);
        return facts.length > 0 && <FactList key={title} wide title={title} facts={Object.fromEntries(facts)} />;
      })}
    </Dialog>
  );
}
