// Each series' frontier: the results that no other beats on both speed for one user and throughput.
import { hasFlag } from './flags.ts';
import { consider, type Frontier, type Point } from './frontier.ts';
import { throughputOf } from './registry/cost.ts';
import { MODEL_MISMATCH } from './registry/doubts.ts';
import { unknownPrefixOf } from './registry/prefix.ts';
import type { Result } from './result.ts';
import { isTimedKind } from './run-spec.ts';

/** Null for a result that has no place on the chart, such as a failure, an eval or one with no median. */
export function pointOf({ status, metrics }: Result): Point | null {
  const [x, y] = [metrics.median_intvty, throughputOf(metrics).total];
  return status === 'ok' && x !== undefined && y !== undefined ? { x, y } : null;
}

/** An engine that a fleet's machine reaches but is not known to hold may be a tunnel, so its address counts too. */
function placeOf({ machine_id, machine, details, engine }: Result): unknown {
  return machine_id ?? (details.member_id === undefined ? machine : [details.member_id, engine?.url]);
}

/** The same for results that may be set against each other. Run, date, load and parallelism play no part. */
export function seriesOf(result: Result): string {
  const { workload, setup } = result;
  return JSON.stringify([
    unknownPrefixOf(result) ?? result.model,
    hasFlag(result, MODEL_MISMATCH) && result.model_raw?.toLowerCase(),
    result.hardware,
    hasFlag(result, 'mixed_hardware') && `${setup.prefill_hw} ${setup.decode_hw}`.toLowerCase(),
    result.framework,
    result.precision,
    result.spec_method?.toLowerCase() ?? 'none',
    result.disagg ?? false,
    result.isl,
    result.osl,
    result.method,
    result.kind,
    placeOf(result),
    // Apple's CPUs have the names of their GPUs, and a machine's throughput is not a GPU's.
    result.gpus === 0 || hasFlag(result, 'cpu_fallback'),
    throughputOf(result.metrics).per,
    // These stand in for lengths, or change what they mean.
    [setup.scenario, setup.depth || null, workload?.prompt, workload?.dataset, workload?.shared_prefix || null],
  ]);
}

/** Takes results one at a time, and holds only the ids of those on a frontier so far. */
export class Frontiers {
  readonly #series = new Map<string, Frontier>();
  /** Successful results that lack one of the two figures. Those that make no tokens were never candidates. */
  unplaced = 0;

  add(result: Result): void {
    const point = pointOf(result);
    if (point === null) {
      if (result.status === 'ok' && !isTimedKind(result.kind)) this.unplaced++;
      return;
    }
    const series = seriesOf(result);
    const frontier = this.#series.get(series) ?? [];
    this.#series.set(series, frontier);
    consider(frontier, point, result.id);
  }

  ids(): Set<string> {
    return new Set([...this.#series.values()].flatMap((frontier) => frontier.flatMap(({ ids }) => ids)));
  }
}

/** Pools the results of every run. */
export async function frontiersOf(results: AsyncIterable<Result>): Promise<Frontiers> {
  const frontiers = new Frontiers();
  for await (const result of results) frontiers.add(result);
  return frontiers;
}
