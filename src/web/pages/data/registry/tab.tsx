import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Edited, ListedEntry } from '../../../../core/data/registry.ts';
import { plural } from '../../../../core/format.ts';
import type { Kind } from '../../../../core/registry/entries.ts';
import { capitalized, holdsWords } from '../../../../core/text.ts';
import { oneOf, useView } from '../../../dashboard/view.ts';
import { queryString, request } from '../../../data/http.ts';
import { useIsAdmin } from '../../../data/queries.ts';
import { CONTROL } from '../../../fields/fields.tsx';
import { Segments } from '../../../fields/toggles.tsx';
import { Button } from '../../../ui/button.tsx';
import { PANEL } from '../../../ui/panel.tsx';
import { Blank } from '../../../ui/states.tsx';
import { type Catalogue, Editor } from './editor.tsx';
import { EntryFacts, factsOf } from './facts.tsx';
import { NOUNS } from './fields.ts';
import { EntryList } from './list.tsx';
import { Removal } from './removal.tsx';

const KINDS = Object.keys(NOUNS) as Kind[];

const headingOf = (kind: Kind): string => `${capitalized(NOUNS[kind])}s`;

function isMatch({ kind, key, entry }: ListedEntry, wanted: string): boolean {
  const said = factsOf(kind, { ...entry, sources: undefined }).map(([, text]) => text);
  return holdsWords([key, ...said].join(' '), wanted);
}

function EntryRemoval({ listed, onDone }: { listed: ListedEntry; onDone(): void }): ReactNode {
  const { kind, key, shipped, results } = listed;
  const prices = kind === 'gpu' ? ', with the prices that you gave it' : '';
  const kept =
    results > 0 ? ` Its ${plural(results, 'result')} will be kept, under the names that they came with.` : '';
  return (
    <Removal
      what={`the ${NOUNS[kind]} ${key}`}
      isShipped={shipped !== null}
      description={shipped ? `All that you changed or added goes${prices}.` : `The entry goes${prices}.${kept}`}
      remove={(): Promise<Edited> => request('DELETE', `/api/registry/entry${queryString({ kind, key })}`)}
      onDone={onDone}
    />
  );
}

export function RegistryTab({ names, entries }: Catalogue): ReactNode {
  const [[view, change], isAdmin] = [useView(), useIsAdmin()];
  const [isAdding, setAdding] = useState(false);
  const kind = oneOf(view.kind, KINDS) ?? 'model';
  const all = entries.filter((one) => one.kind === kind);
  const rows = all
    .filter((one) => isMatch(one, view.find ?? ''))
    .sort((a, b) => Number(b.is_own) - Number(a.is_own) || b.results - a.results);
  const opened = all.find(({ key }) => key === view.entry);
  const close = (): void => change({ entry: undefined }, { replace: true });
  return (
    <section aria-label={headingOf(kind)} className={PANEL}>
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-3">
        <Segments
          label="Kind"
          options={KINDS.map((key) => ({ key, label: headingOf(key) }))}
          value={kind}
          onChange={(key): void => change({ kind: key, entry: undefined })}
        />
        <div className="ml-auto min-w-0 flex-1 basis-32 sm:max-w-56">
          <input
            type="search"
            aria-label="Find an entry"
            placeholder="Find"
            className={CONTROL}
            defaultValue={view.find}
            onChange={({ target }): void => change({ find: target.value || undefined }, { replace: true })}
          />
        </div>
        {isAdmin && (
          <Button look="primary" onClick={(): void => setAdding(true)}>
            <Plus /> Add a {NOUNS[kind]}
          </Button>
        )}
      </div>
      {rows.length > 0 ? (
        <EntryList kind={kind} rows={rows} names={names} />
      ) : (
        <Blank>
          No {NOUNS[kind]} matches that. Try fewer words{isAdmin && ', or add it'}.
        </Blank>
      )}
      {isAdding && <Editor kind={kind} names={names} entries={entries} onClose={(): void => setAdding(false)} />}
      {opened && !isAdmin && <EntryFacts listed={opened} onClose={close} />}
      {opened && isAdmin && (
        <Editor
          key={opened.key}
          {...{ kind, names, entries }}
          listed={opened}
          aside={opened.is_own && <EntryRemoval listed={opened} onDone={close} />}
          onClose={close}
        />
      )}
    </section>
  );
}
