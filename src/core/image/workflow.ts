// A user's own graph, in ComfyUI's API format. The page checks one too, so there is no zod here.
import { isObject } from '../json.ts';
import { MASK, maskSecrets, maskText, secretsIn } from '../secrets.ts';
import { oneLine } from '../text.ts';
import { IMAGE_LIMITS } from './defaults.ts';

export interface GraphNode {
  class_type: string;
  inputs: Record<string, unknown>;
}

/** Nodes by their ids. */
export type Graph = Record<string, GraphNode>;

const DEEPEST = 32;
const EXPORT = 'In ComfyUI, save it with Export (API)';

const isNode = (value: unknown): value is GraphNode =>
  isObject(value) && typeof value.class_type === 'string' && isObject(value.inputs);

const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1)));

/** An input that is another node's output: its id, and which of its outputs. */
export const isLink = (input: unknown): input is [string, number] =>
  Array.isArray(input) && input.length === 2 && typeof input[0] === 'string' && typeof input[1] === 'number';

/** Scripts keep a workflow as the body that they post, with the graph under `prompt`. */
export const unwrapped = (value: unknown): unknown =>
  isObject(value) && isObject(value.prompt) && !isNode(value.prompt) ? value.prompt : value;

/** What is wrong with it, as the rest of a sentence that starts with its name. Null for a graph. */
export function whyNotWorkflow(value: unknown): string | null {
  if (!isObject(value)) return `must be a JSON object of nodes. ${EXPORT}`;
  if (Array.isArray(value.nodes)) return `is in the format of ComfyUI's editor, which its API does not run. ${EXPORT}`;
  if (isDeeper(value, DEEPEST)) return `must not nest more than ${DEEPEST} levels deep`;
  if (new TextEncoder().encode(JSON.stringify(value)).length > IMAGE_LIMITS.workflowBytes) {
    return `must be at most ${IMAGE_LIMITS.workflowBytes / 1024} KiB. Take out any image that it holds as text`;
  }
  const nodes = Object.entries(value);
  if (nodes.length === 0) return `has no nodes. ${EXPORT}`;
  for (const [id, node] of nodes) {
    const name = `"${oneLine(id, 40)}"`;
    if (!isNode(node)) return `has a node ${name} without class_type and inputs. ${EXPORT}, with its nodes installed`;
    const links = Object.values(node.inputs).filter(isLink);
    const [lost] = links.find(([from]) => !Object.hasOwn(value, from)) ?? [];
    if (lost !== undefined) return `links node ${name} to "${oneLine(lost, 40)}", which it does not have. ${EXPORT}`;
  }
  return null;
}

/** A copy in which `change` has had each input. Titles and the like, which change no image, are left out. */
export function mapInputs(graph: Graph, change: (input: unknown, name: string) => unknown): Graph {
  const changed = ({ class_type, inputs }: GraphNode): GraphNode => ({
    class_type,
    inputs: Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, change(input, name)])),
  });
  return Object.fromEntries(Object.entries(graph).map(([id, node]) => [id, changed(node)]));
}

const valuesOf = (graph: Graph, isWanted: (input: unknown, name: string) => boolean): unknown[] =>
  Object.values(graph).flatMap(({ inputs }) =>
    Object.entries(inputs).flatMap(([name, input]) => (isWanted(input, name) ? [input] : [])),
  );

/** Depth estimators and the like have a `ckpt_name` too, for files of their own. */
const loadsCheckpoint = ({ class_type, inputs }: GraphNode): boolean =>
  /checkpoint/i.test(class_type) && typeof inputs.ckpt_name === 'string';

const namesAmong = (values: unknown[]): string[] => [
  ...new Set(values.filter((value): value is string => typeof value === 'string' && value.trim() !== '')),
];

const checkpointsIn = (graph: Graph): string[] =>
  namesAmong(Object.values(graph).map((node) => loadsCheckpoint(node) && node.inputs.ckpt_name));

/** The checkpoint of a workflow that loads just one. A lane's own then takes its place. */
export function soleCheckpoint(graph: Graph): string | null {
  const [first = null, second] = checkpointsIn(graph);
  return second === undefined ? first : null;
}

export function withCheckpoint(graph: Graph, ckpt_name: string): Graph {
  const changed = (node: GraphNode): GraphNode =>
    loadsCheckpoint(node) ? { ...node, inputs: { ...node.inputs, ckpt_name } } : node;
  return Object.fromEntries(Object.entries(graph).map(([id, node]) => [id, changed(node)]));
}

/** What a lane that runs the workflow as it is has for a model. */
export function modelOf(graph: Graph): string {
  const unets = namesAmong(valuesOf(graph, (_, name) => name === 'unet_name'));
  return soleCheckpoint(graph) ?? ([...checkpointsIn(graph), ...unets].join(' + ') || 'workflow');
}

export const isSeed = (input: unknown, name: string): input is number =>
  typeof input === 'number' && (name === 'seed' || name === 'noise_seed');

export const firstSeed = (graph: Graph): number | null => (valuesOf(graph, isSeed)[0] as number | undefined) ?? null;

/** What decides how long it takes. The editor draws a new seed after every image, so two exports seldom share one. */
export const workOf = (graph: Graph): Graph => mapInputs(graph, (input, name) => (isSeed(input, name) ? 0 : input));

function maskInput(input: unknown, name: string): unknown {
  if (isLink(input)) return input;
  if (secretsIn({ [name]: input }).some(Boolean)) return maskSecrets({ [name]: input })[name];
  // Only an address or a bare token. A prompt may well say "secret: garden".
  if (typeof input !== 'string' || /\s/.test(input) || input.includes(MASK)) return input;
  return maskText(input).replace(/(?<=[?&]token=)[^&]+/gi, MASK);
}

/** As it may be stored: nodes that call a service take its key as an input. */
export const maskWorkflow = (graph: Graph): Graph => mapInputs(graph, maskInput);

export const holdsSecret = (graph: Graph): boolean =>
  valuesOf(graph, (input, name) => JSON.stringify(maskInput(input, name)) !== JSON.stringify(input)).length > 0;

export const wasMasked = (graph: object): boolean => JSON.stringify(graph).includes(MASK);
