import type { BatchItem, Llama, LlamaModel, PrioritizedBatchItem, Token } from 'node-llama-cpp';
import type { Load } from '../protocol.ts';
import { BATCH_TOKENS, Batcher, type OnTokens } from './batcher.ts';
import { timeCreation } from './internals.ts';
import { piecesOf } from './pieces.ts';

/** llama.cpp gives each stream its context in steps of this size. */
const CONTEXT_STEP = 256;

export interface Loaded {
  model: LlamaModel;
  batcher: Batcher;
  loadMs: number;
}

export function contextOptions({ context, streams }: Load): {
  contextSize: number;
  sequences: number;
  batchSize: number;
  flashAttention: 'auto';
} {
  const contextSize = Math.ceil(context / CONTEXT_STEP) * CONTEXT_STEP;
  return {
    contextSize,
    sequences: streams,
    batchSize: Math.min(BATCH_TOKENS, contextSize * streams),
    flashAttention: 'auto',
  };
}

/**
 * Generating streams first and by number, as llama-server has them: llama.cpp shares one pass over the
 * weights only among streams whose numbers follow each other in the batch.
 */
function inStreamOrder({ items }: { items: readonly BatchItem[] }): PrioritizedBatchItem[] {
  return items
    .toSorted((a, b) => a.tokens.length - b.tokens.length || a.evaluationPriority - b.evaluationPriority)
    .map((item) => ({ item, processAmount: item.tokens.length }));
}

export async function loadModel(llama: Llama, load: Load & { gpuLayers: number }, onTokens: OnTokens): Promise<Loaded> {
  // The plan has made the memory checks.
  const [model, modelMs] = await timeCreation(llama, 'AddonModel', () =>
    llama.loadModel({
      modelPath: load.path,
      gpuLayers: load.gpuLayers,
      useMmap: llama.supportsMmap,
      ignoreMemorySafetyChecks: true,
    }),
  );
  const [context, contextMs] = await timeCreation(llama, 'AddonContext', () =>
    model.createContext({
      ...contextOptions(load),
      threads: llama.maxThreads,
      batching: { itemPrioritizationStrategy: inStreamOrder },
      ignoreMemorySafetyChecks: true,
      failedCreationRemedy: false,
    }),
  );

  // Checkpoints serve a prompt cache, and copying one would stall every stream.
  const sequences = Array.from({ length: load.streams }, () =>
    context.getSequence({ checkpoints: { interval: false } }),
  );
  // The first pass pages in the weights and builds GPU kernels, which no request should pay for.
  await sequences[0]?.evaluateWithoutGeneratingNewTokens([0, 0] as Token[]);
  await sequences[0]?.clearHistory();
  return { model, batcher: new Batcher(sequences, piecesOf(model), onTokens), loadMs: modelMs + contextMs };
}
