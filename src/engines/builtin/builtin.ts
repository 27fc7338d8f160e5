// llama.cpp through node-llama-cpp. Only the modules under child/ load that package.
import { resolve } from 'node:path';
import type { EngineInfo, ModelInfo } from '../../core/catalog.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { expandHome } from '../../machine/paths.ts';
import type { Engine, OpenOptions, Session } from '../engine.ts';
import { digestOf, knownDigest } from '../gguf/digest.ts';
import type { Work } from '../gguf/files.ts';
import { readHeader } from '../gguf/header.ts';
import { listDownloaded } from '../huggingface/library.ts';
import { offeredShapes } from '../shapes/catalog.ts';
import { ensureShape } from '../shapes/write.ts';
import { findPackage } from './package.ts';
import { judgePlacement } from './placement.ts';
import { startRuntime } from './runtime.ts';
import { builtinSession } from './session.ts';

const FRAMEWORK = 'llama.cpp';

/** Compiled into llama.cpp. */
const MAX_STREAMS = 256;

function listModels(): ModelInfo[] {
  const local = { generates_text: true, remote: false };
  const shapes = offeredShapes().map(({ name, quantization, size_bytes, path, ready }) => {
    return { name, quantization, size_bytes, digest: knownDigest([path]), ...local, synthetic: true, ready };
  });
  const downloaded = listDownloaded().map(({ repo, label, quant, files, paths }) => {
    const size_bytes = files.reduce((sum, file) => sum + file.size, 0);
    const name = `hf:${repo}:${label}`;
    return {
      name,
      quantization: quant,
      size_bytes,
      digest: knownDigest(paths),
      ...local,
      synthetic: false,
      ready: true,
    };
  });
  return [...shapes, ...downloaded];
}

async function describe(): Promise<EngineInfo> {
  return { address: BUILTIN, kind: 'builtin', framework: FRAMEWORK, ...findPackage(), models: listModels() };
}

/** Reports only once there is progress, so that a file that is ready causes no status at all. */
function preparing(detail: string, { signal, onStatus }: OpenOptions): Work {
  return { signal, onProgress: (progress): void => onStatus('preparing', detail, progress) };
}

async function locate(model: string, options: OpenOptions): Promise<{ name: string; path: string }> {
  if (/^shape:/i.test(model))
    return { name: model, path: await ensureShape(model, preparing(`Writing ${model}`, options)) };
  if (/^hf:/i.test(model)) {
    // Loaded only now, since the HTTP client is large and an idle hub has no use for it.
    const { ensureHubModel } = await import('../huggingface/download.ts');
    return ensureHubModel(model, preparing(`Downloading ${model}`, options));
  }
  return { name: model, path: resolve(expandHome(model)) };
}

async function open(model: string, options: OpenOptions): Promise<Session> {
  const { streams, signal } = options;
  signal.throwIfAborted();
  const { version, problem } = findPackage();
  if (problem !== null) throw new PitwallError('missing_package', problem);
  if (streams > MAX_STREAMS) {
    throw new PitwallError(
      'usage',
      `The built-in engine serves at most ${MAX_STREAMS} streams at once. Lower the concurrency, or use a server such as vLLM with --url.`,
    );
  }
  const { name, path } = await locate(model, options);
  const { files, quantization, synthetic, context: trained } = await readHeader(path);
  const context = Math.min(options.context, trained ?? Infinity);
  options.onStatus('loading', `Loading ${name}`);
  const runtime = await startRuntime({ path: files[0], context, streams }, signal);
  try {
    // After the load, which would otherwise be timed from the disk cache on a file's first run only.
    const digest = await digestOf(files, preparing(`Hashing ${name}`, options));
    const verdict = judgePlacement(runtime.placement, options.machine);
    const facts = { framework: FRAMEWORK, version, model: name, digest, quantization, synthetic, context, ...verdict };
    const session = builtinSession(
      runtime,
      { kind: 'builtin', specMethod: 'none', disagg: false, ...facts, loadMs: runtime.loadMs },
      { context, atModelLimit: context === trained },
    );
    return { ...session, weights: { gguf: files[0] } };
  } catch (error) {
    await runtime.close();
    signal.throwIfAborted();
    throw new PitwallError('bad_model', `Cannot read ${path} (${messageOf(error)}). Check the file and its disk.`);
  }
}

export function builtinEngine(): Engine {
  return { describe, open };
}
