// Which of the registry's GPUs are the user's.
import { ownOutcomes } from '../../store/dashboard/reliability.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';

/** Those that Pitwall has measured, and those that the user added. */
export async function readOwnGpus(store: Store): Promise<{ measured: string[]; added: string[] }> {
  const registry = await loadRegistry(store);
  const keys = (await ownOutcomes(store)).flatMap(
    ({ hardware_raw }) => registry.keyOf('gpu', hardware_raw ?? '') ?? [],
  );
  return {
    measured: [...new Set(keys)],
    added: [...registry.own.gpu.keys()].filter((key) => !registry.shipped.entries.gpu.has(key)),
  };
}
