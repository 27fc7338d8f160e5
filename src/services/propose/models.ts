import { groupBy } from '../../core/lists.ts';
import { rivalOf } from '../../core/registry/doubts.ts';
import type { Entry } from '../../core/registry/entries.ts';
import { fold, isShape } from '../../core/registry/registry.ts';
import type { Draft } from './draft.ts';
import { displayNameOf, isGeneric, keyOfDisplayName, labelOf, splitPrefix } from './model-names.ts';
import type { Sighting } from './sightings.ts';
import { modelsByWeights, plainlyDiffers, weightsOf } from './weights.ts';

type Prefixed = Sighting & { prefix: string };

const isPath = (name: string): boolean => /[\\/]/.test(name);
const listed = (name: string): Entry<'model'> => (isPath(name) ? { paths: [name] } : { aliases: [name] });

/** A display name that is taken stays with the model that has it. */
function titles({ registry }: Draft, path: string): Entry<'model'> {
  const display_name = displayNameOf(path);
  const label = labelOf(display_name);
  return registry.keyOf('model', display_name) === null ? { display_name, label } : { label };
}

/** The sightings of each model that a prefix names. */
function byPrefix(draft: Draft, sightings: Prefixed[]): Map<string, Prefixed[]> {
  return groupBy(sightings, ({ prefix }) => {
    const [stem] = splitPrefix(fold(prefix), (word) => draft.registry.owner('precision', word) !== null);
    return draft.ownerOf('model', prefix) ?? draft.ownerOf('model', stem) ?? stem;
  });
}

/** `isShared` tells a path that was seen under several prefixes, and so belongs to none. */
function proposePrefixed(draft: Draft, stem: string, group: Prefixed[], isShared: (path: string) => boolean): void {
  const named = group.filter(({ text, prefix }) => fold(text) !== fold(prefix) && !isGeneric(text));
  const key =
    draft.ownerOf('model', stem) ??
    draft.spelledLike('model', stem) ??
    named.map(({ text }) => draft.before.keyOf('model', text)).find(Boolean) ??
    draft.freeKey('model', stem);
  const known = draft.registry.entries.model.get(key);
  const first = named.find(({ text }) => !isShared(text));
  if (!known)
    draft.propose(
      'model',
      key,
      first ? titles(draft, first.text) : {},
      group.map(({ evidence }) => evidence),
    );

  for (const { prefix, evidence } of group) {
    // The stem first, which is enough for every precision that may follow it.
    for (const name of [stem, fold(prefix)]) {
      const isRead = draft.registry.modelOfPrefix(name) !== null || (draft.ownerOf('model', name) ?? key) !== key;
      if (!isRead) draft.propose('model', key, { prefixes: [name] }, [evidence]);
    }
  }
  for (const { text, prefix, evidence } of named) {
    const isFree = !isShared(text) && draft.ownerOf('model', text) === null;
    if (isFree ? plainlyDiffers(text, key, draft.before) : rivalOf(key, text, draft.before) !== null) {
      if (!draft.doubts.some((one) => one.path === text && one.model === key)) {
        draft.doubts.push({ prefix, path: text, model: key });
      }
      continue;
    }
    if (!isFree) continue;
    const { display_name, label } = draft.registry.entries.model.get(key) ?? {};
    const lacking = display_name === undefined && label === undefined ? titles(draft, text) : {};
    draft.propose('model', key, { ...lacking, ...listed(text) }, [evidence]);
  }
}

function proposeUnprefixed(draft: Draft, sightings: Sighting[]): void {
  const byWeights = modelsByWeights(draft.registry);
  for (const { text, evidence } of sightings) {
    if (draft.registry.keyOf('model', text) !== null) continue;
    const weights = weightsOf(text);
    // An Ollama tag is the tag before its quantisation.
    const tagged = displayNameOf(text).includes(':') ? draft.registry.owner('model', displayNameOf(text)) : null;
    const known = draft.ownerOf('model', text) ?? draft.spelledLike('model', text) ?? tagged ?? byWeights.get(weights);
    const key = known ?? draft.freeKey('model', keyOfDisplayName(displayNameOf(text)));
    if (!byWeights.has(weights)) byWeights.set(weights, key);
    const names = fold(text) === key ? {} : listed(text);
    draft.propose('model', key, { ...(known ? {} : titles(draft, text)), ...names }, [evidence]);
  }
}

/** A prefix is the source's own word for one model, so it decides. Only rows with none go by their path. */
export function proposeModels(draft: Draft, seen: Sighting[]): void {
  const sightings = seen.filter(({ text, prefix = '' }) => !isShape(text) && !isShape(prefix));
  const groups = byPrefix(
    draft,
    sightings.filter((one): one is Prefixed => one.prefix !== undefined),
  );
  const stems = new Map<string, Set<string>>();
  for (const [stem, group] of groups) {
    for (const { text } of group) stems.set(fold(text), (stems.get(fold(text)) ?? new Set<string>()).add(stem));
  }
  const isShared = (path: string): boolean => (stems.get(fold(path))?.size ?? 0) > 1;
  for (const [stem, group] of groups) proposePrefixed(draft, stem, group, isShared);
  proposeUnprefixed(
    draft,
    sightings
      .filter(({ prefix, isPrefixBorrowed }) => prefix === undefined || isPrefixBorrowed)
      .filter(({ text }) => !isGeneric(text) && !isShared(text)),
  );
}
