// The filters that pick points within a series.
import type { Point } from '../../../core/dashboard/curves.ts';
import { listOf, type View } from '../../dashboard/view.ts';

interface Facet {
  /** In a link. */
  name: string;
  label: string;
  keyOf(point: Point): string | undefined;
  wordsFor(key: string): string;
}

export interface Filter extends Facet {
  /** What the points have. */
  offered: string[];
  /** None means all. */
  chosen: string[];
}

/** Of two pools, the one that decodes, which sets the interactivity. */
const lastPool = ({ parallelism }: Point): string => parallelism?.slice(parallelism.lastIndexOf('→') + 1) ?? '';

export const isOffloaded = ({ parallelism }: Point): boolean => parallelism?.includes('+') ?? false;

/** The first that fits names a point's kind. */
const SPLITS = [
  { key: 'dpa', words: 'DP attention', pattern: /\bDPA\b/ },
  { key: 'ep', words: 'Expert', pattern: /\bEP\d/ },
  { key: 'pp', words: 'Pipeline', pattern: /\bPP\d/ },
  { key: 'cp', words: 'Context', pattern: /\b[DP]CP\d/ },
  { key: 'tp', words: 'Tensor only', pattern: /\bTP\d/ },
];

const FACETS: Facet[] = [
  { name: 'gpus', label: 'GPUs', keyOf: ({ gpus }): string | undefined => gpus?.toString(), wordsFor: String },
  {
    name: 'tp',
    label: 'Tensor parallelism',
    keyOf: (point): string | undefined => /\bTP(\d+)/.exec(lastPool(point))?.[1],
    wordsFor: (key): string => `TP${key}`,
  },
  {
    name: 'split',
    label: 'Kind of parallelism',
    keyOf: (point): string | undefined => SPLITS.find(({ pattern }) => pattern.test(lastPool(point)))?.key,
    wordsFor: (key): string => SPLITS.find((split) => split.key === key)?.words ?? key,
  },
  {
    name: 'offload',
    label: 'KV cache',
    keyOf: (point): string => (isOffloaded(point) ? 'on' : 'off'),
    wordsFor: (key): string => (key === 'on' ? 'Offloaded' : 'Not offloaded'),
  },
];

export const NO_FILTERS = Object.fromEntries(FACETS.map(({ name }) => [name, undefined]));

interface Filtered {
  filters: Filter[];
  passes(point: Point): boolean;
  missed: string[];
}

export function filtersOf(view: View, points: readonly Point[]): Filtered {
  const missed: string[] = [];
  const filters = FACETS.map((facet) => {
    const keys = new Set(points.map(facet.keyOf));
    const offered = [...keys].filter((key) => key !== undefined);
    offered.sort((a, b) => Number(a) - Number(b) || a.localeCompare(b));
    const asked = listOf(view[facet.name]?.toLowerCase());
    const lost = asked.filter((key) => !keys.has(key));
    if (lost.length > 0) missed.push(`the filter ${facet.name}=${lost.join(',')}`);
    return { ...facet, offered, chosen: offered.filter((key) => asked.includes(key)) };
  });
  const active = filters.filter(({ chosen }) => chosen.length > 0);
  const passes = (point: Point): boolean => active.every(({ chosen, keyOf }) => chosen.includes(keyOf(point) ?? ''));
  return { filters, passes, missed };
}

/** `GPUs: 4, 8`, for each that is set. */
export const filtersInWords = (filters: readonly Filter[]): string[] =>
  filters.flatMap(({ label, chosen, wordsFor }) =>
    chosen.length > 0 ? [`${label}: ${chosen.map(wordsFor).join(', ')}`] : [],
  );
