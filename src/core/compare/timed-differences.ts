// Whether two compute or two image results did the same work.
import { canonical } from '../canonical.ts';
import { formatCount } from '../format.ts';
import { isObject } from '../json.ts';
import { oneLine } from '../text.ts';
import { numberIn, samplerOf, sizeOf, threadsOf, wordIn } from '../timed-work.ts';
import { isSameMachine } from './machines.ts';
import type { Side } from './workloads.ts';

type Stated = string | number | null;

function shown(value: Stated): string {
  if (typeof value !== 'number') return oneLine(value ?? 'unknown', 40);
  return Number.isInteger(value) ? formatCount(value) : String(value);
}

function changed(name: string, a: Side, b: Side, read: (result: Side['result']) => Stated): string[] {
  const [before, after] = [read(a.result), read(b.result)];
  return before === after ? [] : [`${name} ${shown(before)} → ${shown(after)}`];
}

function threadDifferences(a: Side, b: Side): string[] {
  const [before, after] = [threadsOf(a.result), threadsOf(b.result)];
  const areAll = [a, b].every(({ spec, result }) => spec && result.setup.threads === null);
  // Two machines that each gave all they have are a fair race. A lane that failed has not said how many that is.
  if (areAll && (before === null || after === null || !isSameMachine(a.entrant, b.entrant))) return [];
  const hasFailed = [a, b].some(({ result }) => result.metrics.threads === undefined);
  if (hasFailed && a.result.setup.threads === b.result.setup.threads) return [];
  return changed('threads', a, b, (result) => threadsOf(result) ?? (result.source ? null : 'all'));
}

const SEEDS = ['seed', 'noise_seed'];

/** A seed that comes from another node is part of the graph. */
const isLinked = (input: unknown): boolean => typeof input === 'object' && input !== null;

/** What a workflow asks for, without its seeds and its nodes' titles. ComfyUI draws new seeds for each export. */
export function workOfWorkflow(workflow: Record<string, unknown>): string {
  const nodes = Object.entries(workflow).map(([id, node]) => {
    if (!isObject(node) || !isObject(node.inputs)) return [id, node];
    const inputs = Object.entries(node.inputs).filter(([name, value]) => !SEEDS.includes(name) || isLinked(value));
    return [id, { type: node.class_type, inputs: Object.fromEntries(inputs) }];
  });
  return canonical(Object.fromEntries(nodes));
}

function workflowDifferences(a: Side, b: Side): string[] {
  if (a.result.setup.workflow === b.result.setup.workflow) return [];
  if (!a.result.setup.workflow) return ['the standard graph → a workflow'];
  if (!b.result.setup.workflow) return ['a workflow → the standard graph'];
  const [before, after] = [a, b].map(
    ({ spec }) => spec?.kind === 'image' && spec.workflow && workOfWorkflow(spec.workflow),
  );
  return before && before === after ? [] : ['another workflow'];
}

function imageDifferences(a: Side, b: Side): string[] {
  // bench-race times all of a job's images as one, with the loading of the checkpoint.
  const count = changed('images', a, b, ({ setup }) => numberIn(setup.count));
  const whole = [a, b].every(({ result }) => result.setup.count === undefined && result.status === 'ok');
  const images = whole ? changed('images', a, b, ({ metrics }) => metrics.images ?? null) : count;
  if (a.result.setup.workflow || b.result.setup.workflow) return [...workflowDifferences(a, b), ...images];
  return [
    ...changed('size', a, b, sizeOf),
    ...changed('steps', a, b, ({ setup }) => numberIn(setup.steps)),
    ...changed('sampler', a, b, samplerOf),
    ...changed('CFG', a, b, ({ setup }) => numberIn(setup.cfg)),
    ...(a.result.setup.prompt === b.result.setup.prompt ? [] : ['another prompt']),
    ...images,
  ];
}

/** Such as `steps 20 → 30`. A seed changes the picture and not the work, and repeats only how well it is known. */
export function timedDifferences(a: Side, b: Side): string[] {
  // Past either of these the rest is not even said in the same terms.
  const [kind] = changed('kind', a, b, (result) => result.kind);
  const [method] = changed('method', a, b, (result) => result.method);
  if (kind ?? method) return [(kind ?? method) as string];
  if (a.result.kind === 'image') return imageDifferences(a, b);
  return [
    ...changed('algorithm', a, b, ({ setup }) => wordIn(setup.algorithm)),
    ...changed('N', a, b, ({ setup }) => numberIn(setup.n)),
    ...threadDifferences(a, b),
  ];
}
