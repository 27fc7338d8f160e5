import { BUILTIN } from './defaults.ts';
import type { Lane } from './spec.ts';

/** A model file by its own name; any other model as written. */
function shortModel(model: string): string {
  return /\.gguf$/i.test(model) ? model.replace(/^.*[\\/]/, '') : model;
}

export function engineName(address: string): string {
  return address === BUILTIN ? 'built-in' : address.replace(/^https?:\/\//, '');
}

/**
 * The shortest names that tell a run's lanes apart. `frameworks` holds each lane's engine software
 * where it is known, which reads better than an address.
 */
export function laneNames(lanes: readonly Lane[], frameworks: readonly (string | null | undefined)[] = []): string[] {
  const byFramework = (lane: Lane, index: number): string =>
    (lane.engine !== BUILTIN && frameworks[index]) || engineName(lane.engine);
  const oneEngine = lanes.every((lane) => lane.engine === lanes[0]?.engine);
  const styles = [
    (lane: Lane, index: number): string =>
      oneEngine ? shortModel(lane.model) : `${shortModel(lane.model)} on ${byFramework(lane, index)}`,
    (lane: Lane): string => `${shortModel(lane.model)} on ${engineName(lane.engine)}`,
  ];
  const names = styles.map((style) => lanes.map(style)).find((all) => new Set(all).size === all.length);
  return names ?? lanes.map((lane) => `${lane.model} on ${lane.engine}`);
}

/** `laneNames` for a run whose results are at hand. */
export function laneNamesOf(
  lanes: readonly Lane[],
  results: readonly { lane: number; framework_raw: string | null }[],
): string[] {
  const frameworks = lanes.map((_, index) => results.find((result) => result.lane === index)?.framework_raw);
  return laneNames(lanes, frameworks);
}
