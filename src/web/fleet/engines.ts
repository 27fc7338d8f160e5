import { isLoopback } from '../../core/address.ts';
import type { EngineInfo, ModelInfo } from '../../core/catalog.ts';
import { BUILTIN, DEFAULT_SHAPE } from '../../core/defaults.ts';
import { formatBytes, plural } from '../../core/format.ts';
import { COMFYUI } from '../../core/image/defaults.ts';
import { engineName } from '../../core/lane-names.ts';
import type { Lane } from '../../core/spec.ts';
import { visible } from '../../core/text.ts';

/** A model on an engine that could run it now. */
export interface Choice {
  engine: EngineInfo;
  model: ModelInfo;
}

/** Those that a race or a sweep could use, even if they list no model now. */
export const textEngines = (engines: EngineInfo[]): EngineInfo[] => engines.filter(({ kind }) => kind !== COMFYUI);

/** A model that is forwarded elsewhere would time somebody else's machine. */
export function usableModels(engine: EngineInfo): ModelInfo[] {
  return engine.models.filter((model) => model.generates_text && !model.remote);
}

/** Trained models before shapes, and the smallest first, since those are the safest to suggest. */
export function choicesOf(engines: EngineInfo[]): Choice[] {
  const size = ({ model }: Choice): number =>
    model.name === DEFAULT_SHAPE ? 0 : (model.size_bytes ?? Number.MAX_VALUE);
  return engines
    .filter(({ problem }) => problem === null)
    .flatMap((engine) => usableModels(engine).map((model) => ({ engine, model })))
    .sort((a, b) => Number(a.model.synthetic) - Number(b.model.synthetic) || size(a) - size(b));
}

/** Whether a run loads models into this machine's memory. Other servers chose their own context as they started. */
export function isLoadedHere({ address, kind }: EngineInfo): boolean {
  return address === BUILTIN || (kind === 'ollama' && isLoopback(new URL(address).hostname));
}

export function laneOf({ engine, model }: Choice): Lane {
  return { engine: engine.address, model: model.name };
}

export function isAmong(choice: Choice, lanes: readonly Lane[]): boolean {
  return lanes.some(({ engine, model }) => engine === choice.engine.address && model === choice.model.name);
}

export function engineLabel({ address, framework, version, problem, control }: EngineInfo): string {
  const software = [framework, version].filter(Boolean).join(' ');
  const place = address === BUILTIN ? 'Built-in' : engineName(address);
  const state = problem && (['stopped', 'starting', 'stopping'].find((one) => one === control?.state) ?? 'unavailable');
  return visible([place, software, state].filter(Boolean).join(' · '));
}

/** Every built-in engine lists the same shapes, which are not models that its machine has. */
export function holdingsLabel({ kind, models }: EngineInfo): string {
  if (kind === 'comfyui') return plural(models.length, 'checkpoint');
  const shapes = models.filter(({ synthetic }) => synthetic).length;
  const trained = models.length - shapes;
  if (shapes === 0) return plural(trained, 'model');
  return `${trained > 0 ? `${plural(trained, 'model')}, ` : ''}${plural(shapes, 'shape')}`;
}

export function modelLabel({ name, quantization, size_bytes, ready }: ModelInfo): string {
  const size = size_bytes !== null && formatBytes(size_bytes);
  return visible([name, quantization, size, !ready && 'written on first use'].filter(Boolean).join(' · '));
}
