// What the registry's table says of each kind.
import { formatCount } from '../../../../core/format.ts';
import type { Kind } from '../../../../core/registry/entries.ts';

export interface Column {
  title: string;
  path: string;
  /** For a figure. */
  unit?: string;
}

const ALIASES = { title: 'Aliases', path: 'aliases' };

export const COLUMNS: Record<Kind, Column[]> = {
  model: [
    { title: 'Display name', path: 'display_name' },
    { title: 'Category', path: 'category' },
    { title: 'Parameters', path: 'architecture.parameters_b', unit: 'B' },
  ],
  gpu: [
    { title: 'Vendor', path: 'vendor' },
    { title: 'Architecture', path: 'architecture' },
    { title: 'Memory', path: 'specs.memory_gb', unit: 'GB' },
    { title: 'Bandwidth', path: 'specs.bandwidth_gb_s', unit: 'GB/s' },
    { title: 'TDP', path: 'tdp_w', unit: 'W' },
  ],
  precision: [ALIASES, { title: 'Shape', path: 'shape' }, { title: 'Weight', path: 'bits', unit: 'bits' }],
  sequence: [
    ALIASES,
    { title: 'Input', path: 'isl', unit: 'tokens' },
    { title: 'Output', path: 'osl', unit: 'tokens' },
  ],
  framework: [ALIASES],
};

export function cellText(value: unknown, unit?: string): string | null {
  if (value === undefined) return null;
  if (typeof value !== 'number') return [value].flat().join(', ');
  return `${Number.isInteger(value) ? formatCount(value) : value} ${unit}`;
}
