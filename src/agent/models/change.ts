// Fetches and deletes a model, on an engine that this machine advertises.
import { rm } from 'node:fs/promises';
import type { EngineInfo } from '../../core/catalog.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { canFetch, isModelNamed, whyUnfetchable } from '../../core/fleet/fetchable.ts';
import type { ModelChange, ModelStep } from '../../core/fleet/models.ts';
import { oneLine } from '../../core/text.ts';
import { digestOf } from '../../engines/gguf/digest.ts';
import type { Work } from '../../engines/gguf/files.ts';
import type { Endpoint } from '../../engines/http/client.ts';
import { unknownModelError } from '../../engines/http/errors.ts';
import { removeDownloaded } from '../../engines/huggingface/library.ts';
import { parseReference } from '../../engines/huggingface/reference.ts';
import { deleteModel, type PullStep, pullModel } from '../../engines/ollama/library.ts';
import { shapePath } from '../../engines/shapes/catalog.ts';
import { findShape } from '../../engines/shapes/registry.ts';
import { ensureShape } from '../../engines/shapes/write.ts';
import type { Agent } from '../agent.ts';

export interface Changing {
  signal: AbortSignal;
  /** Aborting a step that is not `stoppable` would leave the machine at work on it. */
  report(step: ModelStep, stoppable: boolean): void;
}

const TIMEOUT_MS = 60_000;
const DETAILS: Record<PullStep['stage'], string> = {
  finding: 'Finding it',
  downloading: 'Downloading',
  checking: 'Checking',
};

async function advertised(agent: Agent, address: string): Promise<{ info: EngineInfo; endpoint: Endpoint }> {
  const info = (await agent.engines()).find((one) => one.address === address);
  if (!info) throw new PitwallError('usage', `This machine has no engine at ${oneLine(address, 200)}. Start it first.`);
  return { info, endpoint: { address, apiKey: agent.keys[address] ?? null, timeoutMs: TIMEOUT_MS } };
}

export async function fetchOn(
  agent: Agent,
  { engine, model }: ModelChange,
  { signal, report }: Changing,
): Promise<void> {
  const { info, endpoint } = await advertised(agent, engine);
  if (!canFetch(info, model)) throw new PitwallError('usage', info.problem ?? whyUnfetchable([info], model));
  const doing = (detail: string): Work => ({
    signal,
    onProgress: ({ done, total }): void => report({ detail, progress: { done, total } }, true),
  });
  if (info.kind === 'ollama') {
    const onStep = ({ stage, progress }: PullStep): void =>
      report({ detail: DETAILS[stage], progress }, stage !== 'checking');
    await pullModel(endpoint, model, onStep, signal);
  } else if (/^shape:/i.test(model)) {
    // Hashed now, so that its digest is advertised.
    await digestOf([await ensureShape(model, doing('Writing'))], doing(DETAILS.checking));
  } else {
    const { ensureHubModel } = await import('../../engines/huggingface/download.ts');
    report({ detail: DETAILS.finding, progress: null }, true);
    await ensureHubModel(model, doing(DETAILS.downloading));
  }
}

async function deleteFiles(model: string): Promise<boolean> {
  if (/^hf:/i.test(model)) return removeDownloaded(parseReference(model));
  await rm(shapePath(findShape(model)), { force: true });
  return true;
}

export async function deleteOn(
  agent: Agent,
  { engine, model }: ModelChange,
  { signal, report }: Changing,
): Promise<void> {
  const { info, endpoint } = await advertised(agent, engine);
  const missing = unknownModelError(engine, oneLine(model, 200), '`pitwall models` shows what it has.');
  signal.throwIfAborted();
  report({ detail: 'Deleting', progress: null }, false);
  if (info.kind === 'ollama') {
    const listed = info.models.find(({ name }) => isModelNamed(name, model));
    if (!listed) throw missing;
    return deleteModel(endpoint, listed.name, signal);
  }
  if (info.kind !== 'builtin') {
    throw new PitwallError('usage', info.problem ?? `The server at ${engine} keeps its own files. Remove them there.`);
  }
  const wasThere = await deleteFiles(model).catch((error: unknown) => {
    if (error instanceof PitwallError) throw error;
    throw new PitwallError('disk', `Cannot delete ${model} (${messageOf(error)}). Check that nothing has it open.`);
  });
  if (!wasThere) throw missing;
}
