import { modelOf } from '../../core/dashboard/names.ts';
import type { Volume } from '../../core/data/registry.ts';
import { byText } from '../../core/lists.ts';
import { type Names, resolveNames } from '../../core/registry/resolve.ts';
import { countsByDay } from '../../store/imports/history.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';

export async function readVolume(store: Store): Promise<Volume> {
  const registry = await loadRegistry(store);
  const resolved = new Map<string, Names>();
  const rows = new Map<string, Volume['rows'][number]>();
  for (const { config, date, is_own, credit, results } of await countsByDay(store)) {
    const names = resolved.get(config.id) ?? resolveNames({ ...config, model_raw: config.model_raw || null }, registry);
    resolved.set(config.id, names);
    const model = modelOf({ ...names, model_prefix: config.model_prefix });
    const row = { date, hardware: names.hardware, model, is_own, credit };
    const key = JSON.stringify(row);
    rows.set(key, { ...row, results: results + (rows.get(key)?.results ?? 0) });
  }
  const ordered = [...rows].sort(([a], [b]) => byText(a, b));
  return { rows: ordered.map(([, row]) => row) };
}
