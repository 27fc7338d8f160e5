// Names that results have and the registry lacks.
import { Link } from '@tanstack/react-router';
import { Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { labelOf } from '../../../../core/dashboard/names.ts';
import type { InboxItem } from '../../../../core/data/registry.ts';
import { formatCount, plural } from '../../../../core/format.ts';
import type { Change } from '../../../../core/registry/change.ts';
import type { Entry } from '../../../../core/registry/entries.ts';
import { listSome, visible } from '../../../../core/text.ts';
import { useIsAdmin } from '../../../data/queries.ts';
import { Button, buttonStyle } from '../../../ui/button.tsx';
import { PANEL } from '../../../ui/panel.tsx';
import { Empty, Pending, Problem } from '../../../ui/states.tsx';
import { useInbox, useWrite } from '../queries.ts';
import { effectOf, useSay } from '../said.ts';
import { AliasDialog, addEntries } from './alias.tsx';
import { type Catalogue, Editor } from './editor.tsx';
import { factsOf } from './facts.tsx';
import { NOUNS } from './fields.ts';
import { Tag } from './list.tsx';

const MOST_SHOWN = 100;

const changesOf = (items: InboxItem[]): Change[] =>
  items.flatMap(({ kind, proposal }) => (proposal ? [{ kind, key: proposal.key, entry: proposal.entry }] : []));

/** A proposal for an entry that is there holds only more names for it. */
function withNames(entry: Entry, more: Entry): Entry {
  const lists = Object.entries(more).map(([field, value]) => [
    field,
    Array.isArray(value) ? [...((entry as Record<string, string[]>)[field] ?? []), ...value] : value,
  ]);
  return { ...entry, ...Object.fromEntries(lists) };
}

function useConfirm(items: InboxItem[]): ReturnType<typeof useWrite<{ resolved: number }>> {
  const [say, changes] = [useSay(), changesOf(items)];
  return useWrite(
    () => addEntries(changes),
    (edited) =>
      say(
        `Confirmed ${listSome(
          changes.map(({ key }) => key),
          3,
        )}.${effectOf(edited)}`,
      ),
  );
}

function Inferred({ item: { kind, proposal }, names }: { item: InboxItem } & Pick<Catalogue, 'names'>): ReactNode {
  if (!proposal) {
    const why =
      kind === 'model' ? 'A folder of this name may hold any model, so nothing is inferred.' : 'Nothing is inferred.';
    return <p className="text-muted">{why}</p>;
  }
  const { action, key, entry } = proposal;
  return (
    <>
      <p className="font-medium">
        {action === 'add' ? `A new ${NOUNS[kind]}, ${key}` : `Another name for ${labelOf(names, kind, key)}`}
      </p>
      <p className="text-muted text-xs leading-5">
        {visible(
          factsOf(kind, entry)
            .map(([label, text]) => `${label}: ${text}`)
            .join(' · '),
        )}
      </p>
    </>
  );
}

function Item({ item, names, entries }: Catalogue & { item: InboxItem }): ReactNode {
  const { kind, proposal } = item;
  const [dialog, setDialog] = useState<'edit' | 'alias' | null>(null);
  const [confirm, isAdmin] = [useConfirm([item]), useIsAdmin()];
  const listed = entries.find((one) => one.kind === kind && one.key === proposal?.key);
  const close = (): void => setDialog(null);
  return (
    <li className="wrap-anywhere grid items-center gap-x-6 gap-y-2 px-4 py-3 lg:grid-cols-[2fr_3fr_auto]">
      <div className="min-w-0">
        <h3 className="font-medium">{visible(listSome(item.names, 3))}</h3>
        <p className="flex items-center gap-2 text-muted text-xs leading-5">
          <Tag>{NOUNS[kind]}</Tag> {plural(item.results, 'result')}
        </p>
      </div>
      <div className="min-w-0 text-[13px]">
        <Inferred item={item} names={names} />
        <Problem error={confirm.error} />
      </div>
      {isAdmin && (
        <div className="flex gap-2 lg:w-56 lg:justify-end">
          {proposal && (
            <>
              <Button disabled={confirm.isPending} onClick={(): void => confirm.mutate()}>
                Confirm
              </Button>
              <Button onClick={(): void => setDialog('edit')}>Edit</Button>
            </>
          )}
          {Object.keys(item.as_alias).length > 0 && <Button onClick={(): void => setDialog('alias')}>Alias</Button>}
        </div>
      )}
      {dialog === 'alias' && <AliasDialog item={item} names={names} onClose={close} />}
      {dialog === 'edit' && proposal && (
        <Editor
          {...{ kind, listed, names, entries }}
          start={{ key: proposal.key, entry: withNames(listed?.entry ?? {}, proposal.entry) }}
          onClose={close}
        />
      )}
    </li>
  );
}

export function InboxTab(catalogue: Catalogue): ReactNode {
  const [query, isAdmin] = [useInbox(), useIsAdmin()];
  const all = query.data?.items ?? [];
  const items = all.slice(0, MOST_SHOWN);
  const confirm = useConfirm(items);
  if (!query.data) return <Pending what="The inbox" query={query} />;
  if (items.length === 0) {
    const next = (
      <Link to="/data" search={{ tab: 'registry' }} className={buttonStyle()}>
        See the registry
      </Link>
    );
    return (
      <Empty icon={Inbox} title="Every name is registered" actions={next}>
        When results name a model, GPU, precision or framework that the registry lacks, it waits here.
      </Empty>
    );
  }
  return (
    <section className={PANEL}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-3">
        <div className="min-w-0 flex-1 basis-64">
          <h2 className="font-semibold">{formatCount(all.length)} not in the registry</h2>
          <p className="text-muted text-xs">
            Their results are charted under the names that they came with. Each entry is inferred from the name alone.
            {all.length > items.length && ` These are the ${MOST_SHOWN} with the most results.`}
          </p>
          <Problem error={confirm.error} />
        </div>
        {isAdmin && changesOf(items).length > 1 && (
          <Button look="primary" disabled={confirm.isPending} onClick={(): void => confirm.mutate()}>
            Confirm all {changesOf(items).length}
          </Button>
        )}
      </div>
      <ul className="divide-y">
        {items.map((item) => (
          <Item key={`${item.kind} ${item.names.join()}`} item={item} {...catalogue} />
        ))}
      </ul>
    </section>
  );
}
