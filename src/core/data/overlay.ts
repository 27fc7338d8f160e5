import type { Curves } from '../dashboard/curves.ts';
import type { Evals } from '../dashboard/evals/schema.ts';
import type { Rejection } from '../import-report.ts';

/** Results that are drawn and never stored. */
export interface Overlay {
  /** Of every model, workload and kind but evals. */
  curves: Curves;
  evals: Evals;
  /** How many results are not in it, by why. */
  left_out: { failed: number; older: number };
  /** The first few. */
  rejected: Rejection[];
  rejected_count: number;
}
