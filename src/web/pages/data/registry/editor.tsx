// Adds an entry, or changes one.

import { type ReactNode, useState } from 'react';
import type { Names } from '../../../../core/dashboard/names.ts';
import type { Edited, ListedEntry } from '../../../../core/data/registry.ts';
import { CATEGORIES } from '../../../../core/registry/categories.ts';
import type { Entry, Kind } from '../../../../core/registry/entries.ts';
import { problemsOf, request } from '../../../data/http.ts';
import { Dialog } from '../../../ui/dialog.tsx';
import { Fold } from '../../../ui/fold.tsx';
import { FormFoot } from '../../../ui/form-foot.tsx';
import { useWrite } from '../queries.ts';
import { effectOf, useSay } from '../said.ts';
import { EntryControl } from './control.tsx';
import { draftOf, entryOfDraft, valueIn } from './draft.ts';
import { type EntryField, fieldsOf, NOUNS, SECTIONS } from './fields.ts';
import { Preview } from './preview.tsx';
import { useFocusOnFault } from './refusal.ts';

export interface Catalogue {
  names: Names;
  entries: ListedEntry[];
}

interface Props extends Catalogue {
  kind: Kind;
  /** Absent for a new one. */
  listed?: ListedEntry;
  /** What the form opens with, where that is not the entry as it stands. */
  start?: { key: string; entry: Entry };
  /** Opposite the buttons. */
  aside?: ReactNode;
  onClose(): void;
}

const KEY: EntryField = { path: 'key', label: 'Key', control: 'text', hint: 'Lower-case. It cannot be changed later.' };
const GRID = 'grid grid-cols-2 gap-3 sm:grid-cols-6';

function suggestionsFor(path: string, entries: ListedEntry[]): string[] | undefined {
  if (path !== 'vendor' && path !== 'category') return undefined;
  const used = entries.flatMap(({ entry }) => (valueIn(entry, path) as string | undefined) ?? []);
  return [...new Set([...(path === 'category' ? CATEGORIES : []), ...used])];
}

export function Editor({ kind, listed, start, names, entries, aside, onClose }: Props): ReactNode {
  const [say, shipped] = [useSay(), listed?.shipped ?? null];
  const first = start ?? listed ?? { key: '', entry: {} };
  const [draft, setDraft] = useState<Record<string, string>>(() => ({
    ...draftOf(kind, first.entry, shipped),
    key: first.key,
  }));
  const [key, entry] = [draft.key?.trim() ?? '', entryOfDraft(kind, draft, listed?.entry ?? {})];
  // Stored results are known by the key that was inferred, so under another they need it as an alias.
  if (start && !listed && key !== start.key) entry.aliases = [...((entry.aliases as string[]) ?? []), start.key];
  const save = useWrite(
    () => request<Edited>('PUT', '/api/registry/entry', { kind, key, entry, is_new: !listed }),
    (edited) => {
      say(`${listed ? 'Saved' : 'Added'} the ${NOUNS[kind]} ${key}.${effectOf(edited)}`);
      onClose();
    },
  );
  const form = useFocusOnFault(save.error);
  const problemAt = (path: string): string | undefined =>
    problemsOf(save.error).find((problem) => `${problem.path.join('.')}.`.startsWith(`${path}.`))?.message;
  const [open, ...folded] = SECTIONS[kind];
  const keyField = listed ? [] : [KEY];
  const isPlaced = [...keyField, ...fieldsOf(kind)].some(({ path }) => problemAt(path));

  const notes = [
    'Stored results take it up at once, with no import.',
    shipped && 'A field that is left empty keeps what ships.',
    kind === 'gpu' && 'Its prices and all-in power are under Prices.',
  ];

  const controlOf = (field: EntryField): ReactNode => (
    <EntryControl
      key={field.path}
      field={field}
      text={draft[field.path] ?? ''}
      shipped={valueIn(shipped, field.path)}
      problem={problemAt(field.path)}
      suggestions={suggestionsFor(field.path, entries)}
      onChange={(text): void => setDraft({ ...draft, [field.path]: text })}
    />
  );
  return (
    <Dialog
      wide
      title={listed ? `Edit the ${NOUNS[kind]} ${listed.key}` : `Add a ${NOUNS[kind]}`}
      description={notes.filter(Boolean).join(' ')}
      onClose={onClose}
    >
      <form
        ref={form}
        className="space-y-4"
        onSubmit={(event): void => {
          event.preventDefault();
          save.mutate();
        }}
      >
        <Preview kind={kind} name={key} entry={{ ...shipped, ...entry } as Entry} names={names} entries={entries} />
        <div className={GRID}>{[...keyField, ...(open?.fields ?? [])].map(controlOf)}</div>
        <div className="divide-y rounded-lg border empty:hidden">
          {folded.map(({ title, fields }) => (
            <Fold key={title} summary={title}>
              <div className={`${GRID} p-4`}>{fields.map(controlOf)}</div>
            </Fold>
          ))}
        </div>
        <FormFoot action={listed ? 'Save' : 'Add'} {...{ save, isPlaced, aside, onClose }} />
      </form>
    </Dialog>
  );
}
