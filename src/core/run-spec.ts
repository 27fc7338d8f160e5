// Questions about a run's spec that have one answer for every kind.
import type { Machine } from './machine.ts';
import type { Run } from './run.ts';
import type { RunSpec, Spec, TextSpec, TimedSpec } from './spec.ts';

export const isTimedKind = (kind: string): kind is TimedSpec['kind'] => kind === 'compute' || kind === 'image';

export const isTimed = (spec: RunSpec): spec is TimedSpec => isTimedKind(spec.kind);

export const isText = (spec: RunSpec): spec is TextSpec => spec.kind === 'race' || spec.kind === 'sweep';

/** The job that a lane belongs to. */
export function specOfLane(spec: RunSpec, lane: number): Spec {
  return spec.kind === 'plan' ? (spec.sweeps[lane] as Spec) : spec;
}

export function sloOf({ spec }: Run, lane: number): string | null {
  const own = specOfLane(spec, lane);
  return own.kind === 'sweep' ? own.slo : null;
}

/** Whether its lanes name machines of a fleet. Otherwise it runs on the machine that records it. */
export function isAcrossFleet({ lanes }: RunSpec): boolean {
  return lanes.some(({ machine }) => machine !== undefined);
}

/** The machine that ran a lane's job. Null for a member that had never connected. */
export function machineOfLane({ spec, machine, machines }: Run, lane: number): Machine | null {
  const name = spec.lanes[lane]?.machine;
  return name === undefined ? machine : (machines?.find((one) => one.name === name) ?? null);
}

/** Names a recipe in docs/measuring.md. Results of different methods are never one series. */
export function methodOf(spec: RunSpec): string {
  if (spec.kind === 'plan') return [...new Set(spec.sweeps.map(methodOf))].join(', ');
  return spec.kind === 'sweep' ? spec.method : 'pitwall';
}

/** How many results a lane will have. Null for a search, which goes where its results lead. */
export function pointsPerLane(spec: Spec): number | null {
  if (isTimed(spec)) return 1;
  if (spec.kind === 'race') return Math.max(1, spec.isl.length);
  return spec.find_max ? null : spec.rate.length || spec.concurrency.length;
}
