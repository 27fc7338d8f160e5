import type { Preflight } from '../../core/fleet/preflight.ts';

type Fits = Preflight['lanes'][number]['fit'][];

/** The preflight's word on each lane of the runs that this tab started. A run does not store it. */
export const fitsOfRuns = new Map<string, Fits>();
