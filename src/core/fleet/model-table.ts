// Which machine has which model, from what their engines advertise.
import type { EngineInfo, ModelInfo } from '../catalog.ts';
import type { Registry } from '../registry/registry.ts';
import { canFetch, heldBy, isBuiltinName, isModelNamed, nameKey, whyUnfetchable } from './fetchable.ts';
import { matchModel } from './match.ts';
import type { MemberView } from './member.ts';
import type { ModelCell, ModelCopy, ModelRow } from './models.ts';
import { otherHubOf } from './other-hub.ts';
import { advertisedWeights, weightsDifferences } from './weights.ts';

type Holder = Pick<MemberView, 'name' | 'online' | 'engines'> & Partial<Pick<MemberView, 'problems'>>;

interface Held {
  engine: EngineInfo;
  info: ModelInfo;
  key: string;
}

/** A server that cannot fetch a name may still have the model, under the name that a race would find it by. */
function underOtherNames(held: readonly Held[], name: string, registry?: Registry): Held[] {
  return [...new Set(held.map(({ engine }) => engine))].flatMap((engine) => {
    if (canFetch(engine, name)) return [];
    const match = matchModel(name, [{ ...engine, models: heldBy(engine) }], registry);
    const offers = match.status === 'found' ? [match] : match.status === 'ambiguous' ? match.choices : [];
    return held.filter(({ info }) => offers.some((offer) => offer.info === info));
  });
}

function copyOf({ engine, info: { name, quantization, size_bytes, digest } }: Held): ModelCopy {
  const { address, kind, framework } = engine;
  const can_delete = kind === 'ollama' || kind === 'builtin';
  return {
    engine: address,
    framework: kind === 'builtin' ? 'built-in' : (framework ?? kind),
    name,
    quantization,
    size_bytes,
    digest,
    can_delete,
  };
}

function cellOf({ name: machine, online, engines, problems = [] }: Holder, name: string, held: Held[]): ModelCell {
  const copies = held.map(copyOf);
  if (!online) {
    return { machine, state: 'unknown', copies, can_sync: false, reason: otherHubOf({ problems }) ?? 'It is offline.' };
  }
  const can_sync = engines.some((engine) => canFetch(engine, name));
  if (held.length > 0) return { machine, state: 'present', copies, can_sync, reason: null };
  if (can_sync) return { machine, state: 'missing', copies, can_sync, reason: null };
  // An engine that is down lists nothing, and may well have it.
  const down = isBuiltinName(name) ? undefined : engines.find(({ kind, problem }) => kind !== 'builtin' && problem);
  const reason = down?.problem ?? whyUnfetchable(engines, name);
  return { machine, state: down ? 'unknown' : 'missing', copies, can_sync, reason };
}

function differenceOf(machines: readonly Holder[], held: Held[][]): string | null {
  const weights = machines.flatMap(({ name, online }, index) =>
    (online ? (held[index] ?? []) : []).map(({ engine, info }) => ({
      ...advertisedWeights(name, info.name, { ...engine, models: [info] }),
      // A row is one model, whatever each engine calls it.
      key: 'row',
    })),
  );
  const messages = weightsDifferences(weights).map(({ message }) => message.replace(/^The lanes/, 'The copies'));
  return messages.length > 0 ? messages.join(' ') : null;
}

/** A row for each of `required`, and then for each other model that a machine has. */
export function modelRows(machines: readonly Holder[], required: readonly string[], registry?: Registry): ModelRow[] {
  const holdings = machines.map(({ engines }) =>
    engines.flatMap((engine) => heldBy(engine).map((info): Held => ({ engine, info, key: nameKey(info.name) }))),
  );
  const shown = new Set<Held>();

  function rowOf(name: string, isRequired: boolean): ModelRow {
    const key = nameKey(name);
    const isRepository = isRequired && key.startsWith('hf:');
    const held = holdings.map((all) => {
      const named = all.filter((one) => one.key === key || (isRepository && isModelNamed(one.info.name, name)));
      return [...new Set([...named, ...(isRequired ? underOtherNames(all, name, registry) : [])])];
    });
    for (const one of held.flat()) shown.add(one);
    const cells = machines.map((machine, index) => cellOf(machine, name, held[index] ?? []));
    return { name, required: isRequired, difference: differenceOf(machines, held), cells };
  }

  const rows = required.map((name) => rowOf(name, true));
  const others = new Map(holdings.flat().flatMap((one) => (shown.has(one) ? [] : [[one.key, one.info.name]])));
  const names = [...others.values()].sort((a, b) => a.localeCompare(b, 'en'));
  return [...rows, ...names.map((name) => rowOf(name, false))];
}
