// Which GPUs the page shows.
import { listOf, oneOf, type View } from '../../dashboard/view.ts';
import { type Gpu, SPECS } from './specs.ts';

export const CLASSES = { server: 'Data centre', desktop: 'Desktop', unified: 'Unified memory' };

export type Class = keyof typeof CLASSES;

export const classOf = ({ entry }: Gpu): Class =>
  entry.specs?.unified ? 'unified' : entry.desktop ? 'desktop' : 'server';

export const SETS = [
  { key: 'main', label: 'Published and yours' },
  ...Object.entries(CLASSES).map(([key, label]) => ({ key, label })),
  { key: 'all', label: 'All' },
];

const hasFigures = (gpu: Gpu): boolean => SPECS.some(({ values }) => values(gpu).length > 0);

/** Those of a list in the link that there are. */
export function named(all: readonly Gpu[], list: string | undefined): Gpu[] {
  const keys = listOf(list?.toLowerCase());
  return all.filter(({ key }) => keys.includes(key));
}

/** `set` is null for GPUs that the link lists. The user's own are in every set, to be compared with it. */
export function choiceOf(all: readonly Gpu[], view: View): { set: string | null; gpus: Gpu[] } {
  const listed = named(all, view.gpus);
  if (listed.length > 0) return { set: null, gpus: listed };
  const set =
    oneOf(
      view.set,
      SETS.map(({ key }) => key),
    ) ?? 'main';
  const isIn = (gpu: Gpu): boolean =>
    set === 'main' ? Boolean(gpu.entry.topology ?? gpu.entry.prices) : classOf(gpu) === set && hasFigures(gpu);
  return { set, gpus: all.filter((gpu) => set === 'all' || gpu.isOwn || isIn(gpu)) };
}
