// A run's work in a line.
import type { ComputeSpec } from './compute/spec.ts';
import { workName } from './compute/words.ts';
import { formatCount, formatLoad, plural } from './format.ts';
import type { ImageSpec } from './image/spec.ts';
import { lengthsName } from './lane-names.ts';
import type { Result } from './result.ts';
import type { RunSpec, SweepSpec } from './spec.ts';
import { listSome } from './text.ts';

/** Numbers in a row. Commas already mark thousands, so slashes part them. */
export function formatCounts(values: readonly number[]): string {
  return values.map((value) => value.toLocaleString('en-US')).join(' / ');
}

/** The loads of some points of one lane. */
export function describeLoads(points: readonly Result[]): string {
  const [only] = points;
  if (only && points.length === 1) return formatLoad(only);
  const loads = formatCounts(points.flatMap(({ rate, concurrency }) => rate ?? concurrency ?? []));
  return `${loads} ${only?.rate === null ? 'users' : 'requests/s'}`;
}

export function describeLoad({ rate, concurrency, find_max }: SweepSpec): string {
  if (rate.length > 0) return `${formatCounts(rate)} requests/s`;
  if (find_max) return `the most users, up to ${formatCount(Math.max(...concurrency))}`;
  return `concurrency ${formatCounts(concurrency)}`;
}

function describeLengths(spec: SweepSpec): string {
  if (spec.dataset === null) return `${formatCount(spec.isl)} tokens in, ${formatCount(spec.osl)} out`;
  return `Prompts from ${lengthsName({ ...spec, osl: null })}`;
}

const describeThreads = ({ threads }: ComputeSpec): string =>
  threads === null ? 'every thread' : plural(threads, 'thread');

export const describeSize = ({ width, height }: Pick<ImageSpec, 'width' | 'height'>): string => `${width} × ${height}`;

function describeImages(spec: ImageSpec): string {
  const each = spec.workflow
    ? 'A workflow'
    : `${describeSize(spec)} · ${plural(spec.steps, 'step')} of ${spec.sampler}`;
  return `${each} · ${plural(spec.repeat, 'repeat')}${spec.count > 1 ? ` of ${plural(spec.count, 'image')}` : ''}`;
}

/** The work that a run asks for, in a line. */
export function describeWork(spec: RunSpec): string {
  if (spec.kind === 'plan') {
    return `A plan of ${plural(spec.sweeps.length, 'sweep')} · ${listSome([...new Set(spec.sweeps.map(lengthsName))], 4)}`;
  }
  if (spec.kind === 'image') return describeImages(spec);
  if (spec.kind === 'compute') {
    const work = `${workName(spec)} on ${describeThreads(spec)}`;
    return `${work} · ${plural(spec.repeat, 'repeat')}`;
  }
  if (spec.kind === 'sweep') {
    const recipe = spec.method === 'inferencex' ? " · InferenceX's method" : '';
    return `${describeLengths(spec)} · ${describeLoad(spec)}${recipe}`;
  }
  const input = spec.isl.length > 0 ? `${formatCounts(spec.isl)} tokens in, up to` : 'Up to';
  return `${input} ${plural(spec.max_tokens, 'token')} out · ${plural(spec.repeat, 'repeat')}`;
}
