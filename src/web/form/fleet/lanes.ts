// From one model for the whole fleet to a lane on each machine.
import type { EngineInfo } from '../../../core/catalog.ts';
import { BUILTIN } from '../../../core/defaults.ts';
import { canFetch } from '../../../core/fleet/fetchable.ts';
import { type Match, matchModel, type Offer } from '../../../core/fleet/match.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import { foldQuantization, quantizationIn } from '../../../core/fleet/model-names.ts';
import type { Lane } from '../../../core/spec.ts';
import { type Choice, choicesOf, textEngines } from '../../fleet/engines.ts';

/** The registry's key for each name that it knows. */
export type Keys = ReadonlyMap<string, string>;

/** A lane, on a machine that goes without saying. */
export type Entry = Omit<Lane, 'machine'>;

/** A model to choose for all, and on how many of the machines it is found. */
export interface Candidate extends Choice {
  machines: number;
}

/** Every name is matched on every machine each time that the list is polled, and few machines change. */
const matches = new WeakMap<EngineInfo[], { keys: Keys; byName: Map<string, Match> }>();

function matchOn(engines: EngineInfo[], model: string, keys: Keys): Match {
  const known = matches.get(engines);
  const byName = known?.keys === keys ? known.byName : new Map<string, Match>();
  const match = byName.get(model) ?? matchModel(model, engines, keys);
  matches.set(engines, { keys, byName: byName.set(model, match) });
  return match;
}

/** The built-in engine answers to any repository's name, but would have to download it. */
const isHeld = (match: Match): boolean =>
  match.status === 'found' ? match.info !== null : match.status === 'ambiguous';

/** The best first: a trained model that makes a race of it, then the most widely held, then the smallest. */
export function candidatesOf(members: readonly MemberView[], keys: Keys): Candidate[] {
  const choices = choicesOf(members.flatMap(({ engines }) => engines));
  const named = new Map<string, Choice>();
  for (const choice of choices) if (!named.has(choice.model.name)) named.set(choice.model.name, choice);
  const candidates = [...named].map(([name, choice]) => ({
    ...choice,
    machines: members.filter(({ engines }) => isHeld(matchOn(engines, name, keys))).length,
  }));
  const isRace = ({ model, machines }: Candidate): number =>
    Number(!model.synthetic && machines >= Math.min(2, members.length));
  return candidates.sort((a, b) => isRace(b) - isRace(a) || b.machines - a.machines);
}

function quantizationOf({ info, model }: Omit<Offer, 'engine'>): string | null {
  return info?.quantization ? foldQuantization(info.quantization) : quantizationIn(model);
}

/**
 * The engine and the local name for a model. Where several would do, the one quantised like its `source`. Where none
 * would, the name stays as it is on the likeliest engine, for the preflight to say what is missing.
 */
export function entryOn(engines: EngineInfo[], model: string, keys: Keys, source?: Choice): Entry {
  const match = matchOn(engines, model, keys);
  const wanted = quantizationOf({ model, info: source?.model ?? null });
  const offers = match.status === 'found' ? [match] : match.status === 'ambiguous' ? match.choices : [];
  const offer = offers.find((one) => quantizationOf(one) === wanted) ?? offers[0];
  if (offer) return { engine: offer.engine.address, model: offer.model };
  const able = textEngines(engines);
  const likeliest =
    able.find(({ kind }) => kind === source?.engine.kind) ??
    able.find((engine) => canFetch(engine, model)) ??
    // One that is stopped lists no models, and may well have this one.
    able.find(({ address, problem }) => address !== BUILTIN && problem !== null) ??
    able.find(({ address }) => address !== BUILTIN);
  return { engine: likeliest?.address ?? BUILTIN, model };
}

const isSame = (a: Entry, b: Entry): boolean => a.engine === b.engine && a.model === b.model;

/** One more lane for a machine: the model on another of its engines, else another model. */
export function anotherEntry(
  engines: EngineInfo[],
  model: string,
  keys: Keys,
  taken: readonly Entry[],
): Entry | undefined {
  const elsewhere = engines
    .filter((engine) => matchModel(model, [engine], keys).status !== 'missing')
    .map((engine) => entryOn([engine], model, keys));
  const others = choicesOf(engines).map((choice) => ({ engine: choice.engine.address, model: choice.model.name }));
  return [...elsewhere, ...others].find((entry) => !taken.some((other) => isSame(other, entry)));
}
