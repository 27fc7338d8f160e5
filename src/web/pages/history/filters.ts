import type { RunSpec } from '../../../core/spec.ts';

/** `imported` is what another tool measured, which no other filter shows. */
export type RunKindFilter = RunSpec['kind'] | 'imported';

export const FILTERS: { label: string; kind?: RunKindFilter }[] = [
  { label: 'All' },
  { label: 'Races', kind: 'race' },
  { label: 'Sweeps', kind: 'sweep' },
  { label: 'Plans', kind: 'plan' },
  { label: 'Compute', kind: 'compute' },
  { label: 'Images', kind: 'image' },
  { label: 'Other tools', kind: 'imported' },
];
