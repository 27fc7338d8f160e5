// Finds a model, as the user wrote it, among what one machine's engines advertise.
import type { EngineInfo, ModelInfo } from '../catalog.ts';
import { BUILTIN } from '../defaults.ts';
import type { Registry } from '../registry/registry.ts';
import {
  baseOf,
  foldQuantization,
  quantizationIn,
  repositoryIn,
  shapeIn,
  stemOf,
  withoutLatest,
} from './model-names.ts';

/** What a lane names, with what was advertised of it. `info` is null for what the built-in engine has yet to fetch. */
export interface Offer {
  engine: EngineInfo;
  model: string;
  info: ModelInfo | null;
}

export type Match = ({ status: 'found' } & Offer) | { status: 'ambiguous'; choices: Offer[] } | { status: 'missing' };

type Listed = Offer & { info: ModelInfo };
/** The page has no registry, and asks the hub for the keys of the names that it needs. */
export type ModelKeys = Registry | ReadonlyMap<string, string>;
type Rule = (written: string, offer: Listed, registry?: ModelKeys) => boolean;

function quantizationOf({ info, model }: Listed): string | null {
  return info.quantization === null ? quantizationIn(model) : foldQuantization(info.quantization);
}

const byName: Rule = (written, { model }) => withoutLatest(written) === withoutLatest(model);

/** The same shape or repository, in another engine's spelling. */
const bySource: Rule = (written, offer) => {
  const parse = shapeIn(written) ? shapeIn : repositoryIn;
  const [wanted, offered] = [parse(written), parse(offer.model)];
  if (!wanted || wanted.base !== offered?.base || offer.info.synthetic !== (parse === shapeIn)) return false;
  return wanted.quantization === null || wanted.quantization === (offered.quantization ?? quantizationOf(offer));
};

/** A server's id without its folder or owner. On Ollama, `someone/llama3` is not `llama3`. */
const byFile: Rule = (written, { engine, model }) => {
  const hasOwner = /[\\/]/.test(written) && !/\.gguf$/i.test(written);
  return engine.kind !== 'ollama' && !hasOwner && stemOf(written) === stemOf(model);
};

/** The registry's key for a name. A GGUF conversion is known by the repository that it is named after. */
export function registeredAs(name: string, registry: ModelKeys): string | null {
  if ('get' in registry) return registry.get(name) ?? null;
  const exact = registry.owner('model', name) ?? registry.owner('model', withoutLatest(name));
  const repository = repositoryIn(name);
  if (exact !== null || !(repository || /\.gguf$/i.test(name))) return exact;
  const base = baseOf(repository?.base ?? name);
  const keys = [...registry.entries.model].filter(([, { paths = [] }]) => paths.some((path) => stemOf(path) === base));
  return keys.length === 1 ? (keys[0]?.[0] ?? null) : null;
}

/** Another name for the same trained weights, in the quantisation that was asked for, if any was. */
const byAlias: Rule = (written, offer, registry) => {
  if (!registry || offer.info.synthetic || shapeIn(written)) return false;
  const [key, wanted] = [registeredAs(written, registry), quantizationIn(written)];
  return (
    key !== null && key === registeredAs(offer.model, registry) && (wanted === null || wanted === quantizationOf(offer))
  );
};

/** Two tags of one manifest are one choice. */
function distinct(offers: Listed[]): Listed[] {
  const isTwin = (a: Listed, b: Listed): boolean =>
    a.engine === b.engine && a.info.digest !== null && a.info.digest === b.info.digest;
  return offers.filter((offer, index) => !offers.slice(0, index).some((earlier) => isTwin(earlier, offer)));
}

/** The built-in engine downloads a repository, and writes a listed shape in any quantisation, on first use. */
function canFetch({ address, models }: EngineInfo, written: string): boolean {
  if (address !== BUILTIN) return false;
  if (/^hf:/i.test(written)) return true;
  return /^shape:/i.test(written) && models.some(({ name }) => shapeIn(name)?.base === shapeIn(written)?.base);
}

/**
 * The engine to use and its name for the model. Of engines that have the very name, the first wins. Any looser match
 * must be the only one. Pass a single engine to look on that one alone.
 */
export function matchModel(model: string, engines: readonly EngineInfo[], registry?: ModelKeys): Match {
  const written = model.trim();
  const usable = engines.filter(({ problem }) => problem === null);
  const offers = usable.flatMap((engine) =>
    engine.models
      .filter(({ generates_text, remote }) => generates_text && !remote)
      .map((info) => ({ engine, model: info.name, info })),
  );
  const named = offers.find((offer) => offer.model === written) ?? offers.find((offer) => byName(written, offer));
  if (named) return { status: 'found', ...named };
  for (const rule of [bySource, byFile, byAlias]) {
    const choices = distinct(offers.filter((offer) => rule(written, offer, registry)));
    if (choices.length > 1) return { status: 'ambiguous', choices };
    if (choices[0]) return { status: 'found', ...choices[0] };
  }
  const fetcher = usable.find((engine) => canFetch(engine, written));
  return fetcher ? { status: 'found', engine: fetcher, model: written, info: null } : { status: 'missing' };
}

/** What an engine advertises under a lane's name, by the rules by which that engine itself would look it up. */
export function advertOf(engine: EngineInfo, model: string): ModelInfo | null {
  const offers = engine.models.map((info) => ({ engine, model: info.name, info }));
  const named = offers.find((offer) => offer.model === model) ?? offers.find((offer) => byName(model, offer));
  const loose = engine.address === BUILTIN ? bySource : byFile;
  const alike = offers.filter((offer) => loose(model, offer));
  return named?.info ?? (alike.length === 1 ? (alike[0]?.info ?? null) : null);
}
