import { resolve } from 'node:path';
import { baseAddress } from '../../core/address.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN, DEFAULT_SHAPE } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { COMFYUI } from '../../core/image/defaults.ts';
import type { Lane } from '../../core/spec.ts';
import { listSome } from '../../core/text.ts';
import { isBuiltinModel } from '../../engines/builtin/model-ref.ts';
import { sameModel } from '../../engines/ollama/models.ts';
import { findServed } from '../../engines/openai/openai.ts';

export function engineAddress(written: string): string {
  return written === BUILTIN ? BUILTIN : baseAddress(written);
}

function laneOn(engine: string, model: string): Lane {
  // A path is made absolute, so that the run can be repeated from any folder.
  const isPath = engine === BUILTIN && model.trim() !== '' && !/^(shape|hf):/i.test(model);
  return { engine, model: isPath ? resolve(model) : model };
}

/** One model on every engine, every model on one engine, or as many of each, paired in order. */
export function pairLanes(models: readonly string[], engines: readonly string[], noun = 'model'): Lane[] {
  if (models.length > 1 && engines.length > 1 && models.length !== engines.length) {
    throw new PitwallError(
      'usage',
      `${models.length} ${noun}s cannot be paired with ${engines.length} addresses. ` +
        `Give one --${noun}, one --url, or a --url for each --${noun}.`,
    );
  }
  return Array.from({ length: Math.max(models.length, engines.length) }, (_, index) =>
    laneOn(engines[index % engines.length] as string, models[index % models.length] as string),
  );
}

export function serves({ kind, models }: EngineInfo, model: string): boolean {
  return kind === 'ollama'
    ? models.some(({ name }) => sameModel(name, model))
    : findServed(models, model) !== undefined;
}

function notFound(model: string, engines: readonly EngineInfo[]): PitwallError {
  const names = engines.flatMap((engine) => engine.models.filter((m) => m.generates_text).map((m) => m.name));
  const found = names.length > 0 ? `The engines found here serve ${listSome(names)}.` : 'No running engine was found.';
  return new PitwallError(
    'unknown_model',
    `No engine here has a model named "${model}". ${found} Name a server with --url, or use a GGUF file, ` +
      `hf:owner/repo or ${DEFAULT_SHAPE}.`,
  );
}

/** Gives each model to the built-in engine when it is one of its own, else to the first engine that has it. */
export async function findLanes(models: readonly string[], discover: () => Promise<EngineInfo[]>): Promise<Lane[]> {
  const engines = models.every((model) => isBuiltinModel(model)) ? [] : await discover();
  return models.map((model) => {
    const address = isBuiltinModel(model)
      ? BUILTIN
      : engines.find((engine) => engine.kind !== COMFYUI && serves(engine, model))?.address;
    if (address === undefined) throw notFound(model, engines);
    return laneOn(address, model);
  });
}
