// Starts the processes that serve one model.
import { type Connection, connect } from './connection.ts';
import type { Placement } from './placement.ts';
import type { Load } from './protocol.ts';

export interface Runtime {
  model: Connection;
  tokenizer: Connection;
  placement: Placement;
  loadMs: number;
  close(): Promise<void>;
}

export async function startRuntime(load: Load, signal: AbortSignal): Promise<Runtime> {
  const children: Connection[] = [];
  let closed = false;

  async function close(): Promise<void> {
    closed = true;
    await Promise.all(children.map((child) => child.close()));
  }

  async function start(gpu: boolean): Promise<Connection> {
    // The other child may have failed meanwhile, and nothing would end one that started now.
    if (closed) throw new Error('closed while starting');
    const child = connect();
    children.push(child);
    await child.call('start', { gpu }, signal);
    return child;
  }

  async function startModel(): Promise<[Connection, Placement]> {
    const child = await start(true);
    const placement = await child.call('plan', load, signal);
    if (placement.gpuLayers > 0 || placement.devices.length === 0) return [child, placement];
    // With no layers on it a GPU would still be sent the prompts, and the result would not be the CPU's.
    await child.close();
    return [await start(false), placement];
  }

  // Tokenising blocks the thread that feeds the model, so where there are other streams it is done apart.
  async function startTokenizer(): Promise<Connection | null> {
    if (load.streams === 1) return null;
    const child = await start(false);
    await child.call('loadVocabulary', { path: load.path }, signal);
    return child;
  }

  try {
    // Both are idle before the load is timed.
    const [[model, planned], tokenizer] = await Promise.all([startModel(), startTokenizer()]);
    const { loadMs, gpuLayers } = await model.call('load', { ...load, gpuLayers: planned.gpuLayers }, signal);
    return { model, tokenizer: tokenizer ?? model, placement: { ...planned, gpuLayers }, loadMs, close };
  } catch (error) {
    await close();
    throw error;
  }
}
