import type { JobEvent } from '../core/events.ts';
import type { Machine } from '../core/run.ts';
import type { Spec } from '../core/spec.ts';

/** A job as it is handed to whoever runs it. Plain JSON, and free of secrets. */
export interface Order<S extends Spec = Spec> {
  run_id: string;
  /** The run's UTC day. */
  date: string;
  spec: S;
}

/** What the machine that runs a job adds to it. */
export interface Workbench {
  machine: Machine;
  /** API keys by engine address, so that each goes only to its own. */
  keys: Record<string, string>;
}

export type Emit = (event: JobEvent) => void;

export interface Job<S extends Spec = Spec> extends Order<S>, Workbench {
  emit: Emit;
  signal: AbortSignal;
}
