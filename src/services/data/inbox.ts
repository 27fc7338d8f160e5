// The stored names that the registry lacks, gathered under the entries that would register them.
import type { InboxItem } from '../../core/data/registry.ts';
import { groupBy } from '../../core/lists.ts';
import { type Entry, patched } from '../../core/registry/entries.ts';
import { isMountPoint } from '../../core/registry/registry.ts';
import { resolveNames } from '../../core/registry/resolve.ts';
import { loadRegistry, storedNames } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import type { Draft } from '../propose/draft.ts';
import { draftFor, type Found } from '../propose/unknown.ts';

/** Null where the draft leaves the name unknown. */
function keyIn({ registry }: Draft, { field, names }: Found): string | null {
  const resolved = resolveNames(names, registry);
  return resolved.unregistered.includes(field) ? null : resolved[field];
}

function aliasFor({ kind, name, prefix, names }: Found): Entry {
  if (prefix !== null) return { prefixes: [prefix] };
  if (kind === 'model' && isMountPoint(name)) return {};
  // Without its cluster and number, so that the next runner is known too.
  return { aliases: [kind === 'gpu' && names.is_runner ? name.replace(/^.*:(?=.)|(?<=.)_\d+$/g, '') : name] };
}

export async function readInbox(store: Store): Promise<{ items: InboxItem[] }> {
  const drafted = draftFor(await storedNames(store), await loadRegistry(store));
  if (!drafted) return { items: [] };
  const { found, draft } = drafted;
  const proposals = new Map(draft.proposals().map((proposal) => [`${proposal.kind} ${proposal.key}`, proposal]));
  const groups = groupBy(found, (one) => `${one.kind} ${keyIn(draft, one) ?? `\n${one.name}`}`);
  const items = [...groups].map(([id, some]): InboxItem => {
    const proposal = proposals.get(id);
    return {
      kind: (some[0] as Found).kind,
      names: [...new Set(some.flatMap(({ name, prefix }) => (prefix === null ? [name] : [prefix, name])))],
      results: some.reduce((sum, { results }) => sum + results, 0),
      proposal: proposal ? { key: proposal.key, action: proposal.action, entry: proposal.entry } : null,
      as_alias: some.map(aliasFor).reduce((whole, part) => patched(whole, part)),
    };
  });
  return { items: items.sort((a, b) => b.results - a.results) };
}
