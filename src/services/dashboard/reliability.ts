// Successful and total jobs: the published by GPU, and the user's own by machine.
import { z } from 'zod';
import { countedOnce, type Stats } from '../../core/dashboard/reliability/once.ts';
import { added } from '../../core/dashboard/reliability/periods.ts';
import type { Reliability } from '../../core/dashboard/reliability/schema.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { sum } from '../../core/stats.ts';
import { RELIABILITY } from '../../ingest/formats/inferencex/run-stats.ts';
import { type Outcome, ownOutcomes, runStats, type StoredStats } from '../../store/dashboard/reliability.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';

/** An export may carry any JSON as an attachment. */
const statsSchema = z
  .object({ hardware: z.string(), n_success: z.int().min(0), total: z.int().min(0) })
  .refine(({ n_success, total }) => n_success <= total);

/** InferenceX's repository, under either of its owners. */
const PUBLISHER = /^https:\/\/github\.com\/(SemiAnalysisAI|InferenceMAX)\//i;

export function statsIn(stored: StoredStats[], registry: Registry): Stats[] {
  return stored.flatMap(({ run_id, date, source: { format, url }, data }): Stats[] => {
    const stats = statsSchema.safeParse(data).data;
    if (!stats) return [];
    const { hardware: name, n_success: successes, total } = stats;
    const from = format === RELIABILITY.name ? 'api' : url && !PUBLISHER.test(url) ? 'elsewhere' : 'run';
    return [{ key: registry.keyOf('gpu', name) ?? name, name, run_id, date, successes, total, format, from }];
  });
}

function publishedOf(stored: StoredStats[], registry: Registry): Reliability['published'] {
  const credits = [...new Set(stored.flatMap(({ source }) => source.credit ?? []))].sort();
  return { ...countedOnce(statsIn(stored, registry)), credits };
}

/** Stands for the machines of engines that were only reached by their address. */
const ELSEWHERE = 'Engines elsewhere';

function ownOf(outcomes: Outcome[], registry: Registry): Reliability['own'] {
  // A fleet's result names its machine even where it has no id, since the engine was not known to be on it.
  const ids = new Map(outcomes.flatMap(({ machine, machine_id }) => (machine_id ? [[machine, machine_id]] : [])));
  const keyOf = ({ machine, machine_id }: Outcome): string => machine_id ?? ids.get(machine) ?? machine ?? ELSEWHERE;
  const machines = new Map<string, Reliability['own']['machines'][number]>();
  const counts = outcomes.map((outcome) => {
    const { machine, hardware_raw, date, status, results, skipped } = outcome;
    const key = keyOf(outcome);
    const hardware = hardware_raw === null ? null : (registry.keyOf('gpu', hardware_raw) ?? hardware_raw.toLowerCase());
    machines.set(key, { key, name: machine ?? ELSEWHERE, hardware: hardware ?? machines.get(key)?.hardware ?? null });
    const total = status === 'cancelled' ? 0 : results - skipped;
    return { key, date: date || null, successes: status === 'ok' ? total : 0, total };
  });
  const untried = sum(outcomes.map(({ results }) => results)) - sum(counts.map(({ total }) => total));
  return { counts: added(counts), machines: [...machines.values()], untried };
}

export async function readReliability(store: Store): Promise<Reliability> {
  const registry = await loadRegistry(store);
  return { published: publishedOf(await runStats(store), registry), own: ownOf(await ownOutcomes(store), registry) };
}
