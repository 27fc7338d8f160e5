import { COMFYUI } from '../image/defaults.ts';
import type { RawResult, Result } from '../result.ts';
import { withCeiling } from './ceiling.ts';
import { choosePrices, priced } from './cost.ts';
import { doubted } from './doubts.ts';
import { isMountPoint, type Registry } from './registry.ts';

export const NAMED_FIELDS = ['model', 'hardware', 'framework', 'precision'] as const;

export type NamedField = (typeof NAMED_FIELDS)[number];
export type RawNames = Pick<RawResult, `${NamedField}_raw` | 'model_prefix'>;
export type Names = Pick<Result, NamedField | 'unregistered'>;

function keyOf(field: NamedField, raw: RawNames, name: string, registry: Registry): string | null {
  if (field !== 'model') return registry.keyOf(field === 'hardware' ? 'gpu' : field, name);
  if (!raw.model_prefix) return registry.keyOf('model', name);
  return registry.modelOfPrefix(raw.model_prefix) ?? (isMountPoint(name) ? null : registry.keyOf('model', name));
}

/** The registry's models are language models. A configuration has no kind, so a checkpoint is known by what ran it. */
export const namesCheckpoint = ({ framework_raw }: Pick<RawNames, 'framework_raw'>): boolean =>
  framework_raw?.toLowerCase() === COMFYUI;

/** A name with no registry entry stands lower-cased, and is listed in `unregistered`. */
export function resolveNames(raw: RawNames, registry: Registry): Names {
  const names: Names = { model: null, hardware: null, framework: null, precision: null, unregistered: [] };
  for (const field of NAMED_FIELDS) {
    const name = raw[`${field}_raw`];
    if (name === null) continue;
    const key = field === 'model' && namesCheckpoint(raw) ? name.toLowerCase() : keyOf(field, raw, name, registry);
    names[field] = key ?? name.toLowerCase();
    if (key === null) names.unregistered.push(field);
  }
  return names;
}

/** Without its ceiling and costs, for a reader that works out its own. */
export function namedResult(raw: RawResult, registry: Registry, names = resolveNames(raw, registry)): Result {
  // A literal that opens with a spread of so many fields takes ten times as long.
  return doubted(Object.assign({}, raw, names, { sequence: registry.sequenceOf(raw.isl, raw.osl) }), registry);
}

/** Gives a stored result its names, ceiling and costs. This is the one place where that happens, on every read. */
export function resolveResult(
  raw: RawResult,
  registry: Registry,
  names = resolveNames(raw, registry),
  prices = choosePrices(registry),
): Result {
  return priced(withCeiling(namedResult(raw, registry, names), registry), registry, prices);
}
