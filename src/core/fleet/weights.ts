// Whether the lanes of a run across machines use the same weights. Only a difference that is known is told.
import type { EngineInfo } from '../catalog.ts';
import { modelKey } from '../compare/models.ts';
import { shortModel } from '../lane-names.ts';
import type { Registry } from '../registry/registry.ts';
import type { Result } from '../result.ts';
import { listSome } from '../text.ts';
import { advertOf, registeredAs } from './match.ts';
import { foldQuantization, quantizationIn, stemOf } from './model-names.ts';

/** What is known of one lane's weights. */
export interface Weights {
  /** The lane's name. */
  name: string;
  model: string;
  /** The registry's key for the model. */
  key: string | null;
  quantization: string | null;
  digest: string | null;
  /** Ollama's digest is of its manifest, and the others' of the file, so the two never compare. */
  digestOf: 'manifest' | 'file';
}

export interface WeightsDifference {
  what: 'model' | 'quantization' | 'digest';
  message: string;
}

/** Before a run. `engine` is the lane's, as its machine advertises it. */
export function advertisedWeights(name: string, model: string, engine?: EngineInfo, registry?: Registry): Weights {
  const info = engine ? advertOf(engine, model) : null;
  return {
    name,
    model,
    key: registry ? registeredAs(model, registry) : null,
    quantization: info?.quantization ?? quantizationIn(model),
    digest: info?.digest ?? null,
    digestOf: engine?.kind === 'ollama' ? 'manifest' : 'file',
  };
}

/** After a run, of the lanes that measured something. */
export function measuredWeights(results: readonly Result[], names: readonly string[]): Weights[] {
  return names.flatMap((name, lane) => {
    const result = results.find((one) => one.lane === lane && one.status === 'ok');
    if (!result?.model_raw) return [];
    const { model_raw, model, unregistered, precision_raw, model_digest, engine } = result;
    return {
      name,
      model: model_raw,
      key: unregistered.includes('model') ? null : model,
      quantization: precision_raw ?? quantizationIn(model_raw),
      digest: model_digest,
      digestOf: engine?.kind === 'ollama' ? 'manifest' : 'file',
    };
  });
}

type Alike = (a: Weights, b: Weights) => boolean;

const sameDigest: Alike = (a, b) => a.digest !== null && a.digest === b.digest;
const sameQuantization: Alike = (a, b) =>
  foldQuantization(a.quantization ?? '') === foldQuantization(b.quantization ?? '');
const sameModel: Alike = (a, b) =>
  sameDigest(a, b) || (a.key !== null && b.key !== null ? a.key === b.key : modelKey(a.model) === modelKey(b.model));

function groupsOf(lanes: readonly Weights[], alike: Alike): Weights[][] {
  let groups: Weights[][] = [];
  for (const lane of lanes) {
    const joined = groups.filter((group) => group.some((other) => alike(other, lane)));
    const merged = [...joined.flat(), lane];
    groups = joined[0] ? groups.map((group) => (group === joined[0] ? merged : group)) : [...groups, merged];
    groups = groups.filter((group) => !joined.includes(group));
  }
  return groups;
}

function listed(
  groups: Weights[][],
  shown: (lane: Weights) => string | null,
  nameOf = ({ name }: Weights): string => name,
): string {
  const one = (group: Weights[]): string => `${shown(group[0] as Weights)} (${listSome(group.map(nameOf), 4)})`;
  return listSome(groups.map(one), 6);
}

function models(groups: Weights[][]): WeightsDifference[] {
  if (groups.length < 2) return [];
  // Such lanes are named after their models, which the list gives already.
  const placeOf = ({ name, model }: Weights): string => name.replace(`${shortModel(model)} on `, '');
  const list = listed(groups, ({ model }) => (/\.gguf$/i.test(model) ? stemOf(model) : model), placeOf);
  const areKnown = groups.every((group) => group.some(({ key }) => key !== null));
  const message = areKnown
    ? `The lanes run different models: ${list}. Their speeds do not compare the machines.`
    : `The lanes name different models: ${list}. Unless these are the same weights, their speeds do not compare the machines.`;
  return [{ what: 'model', message }];
}

function quantizations(lanes: readonly Weights[]): WeightsDifference[] {
  const known = lanes.filter(({ quantization }) => quantization !== null);
  const groups = groupsOf(known, sameQuantization);
  if (groups.length < 2) return [];
  const list = listed(groups, ({ quantization }) => quantization?.toUpperCase() ?? null);
  const message = `The lanes differ in quantisation: ${list}. Fewer bits generate faster on any machine.`;
  return [{ what: 'quantization', message }];
}

/** Among lanes of one model, where nothing else explains it. */
function digests(lanes: readonly Weights[]): WeightsDifference[] {
  const known = lanes.filter(({ digest }) => digest !== null);
  return groupsOf(known, (a, b) => a.digestOf === b.digestOf && sameQuantization(a, b)).flatMap((comparable) => {
    const groups = groupsOf(comparable, sameDigest);
    if (groups.length < 2) return [];
    const list = listed(groups, ({ digest }) => digest?.replace(/^sha256[:-]/, '').slice(0, 12) ?? null);
    const cause =
      comparable[0]?.digestOf === 'manifest'
        ? 'The weights, the template or the parameters differ: pull the model again on each.'
        : 'These are not the same file: use one copy on each.';
    return { what: 'digest', message: `The lanes differ in digest: ${list}. ${cause}` };
  });
}

/** Empty when nothing is known to differ, which is not proof that the weights are the same. */
export function weightsDifferences(lanes: readonly Weights[]): WeightsDifference[] {
  const byModel = groupsOf(lanes, sameModel);
  return [...models(byModel), ...quantizations(lanes), ...byModel.flatMap(digests)];
}
