// Tells bench-race's configuration files from other inputs, and reads one as a tree.
import { PitwallError } from '../../core/errors.ts';
import type { Input } from '../../ingest/input.ts';
import { decoded, headOf } from '../../machine/decode.ts';
import { PlanError, type Problem } from '../plan/problems.ts';
import type { Written } from '../plan/yaml.ts';

export type ConfigKind = 'machines' | 'state' | 'policy' | 'checkpoints' | 'agent' | 'example';

export const STATE_FILE = 'machine_state.json';

const LONGEST = 256 * 1024;
const EXAMPLE = /^(machines|model_policy|comfyui|agent)\.(example\.ya?ml|ya?ml\.example)$/i;

/** An agent's file has a `comfyui` key too, so it comes first. */
const KINDS: { kind: ConfigKind; name: RegExp; keys: string }[] = [
  { kind: 'agent', name: /^agent\.ya?ml$/i, keys: 'machine_id' },
  { kind: 'machines', name: /^machines\.ya?ml$/i, keys: 'machines' },
  { kind: 'policy', name: /^model_policy\.ya?ml$/i, keys: 'required|optional|optional_profiles' },
  { kind: 'checkpoints', name: /^comfyui\.ya?ml$/i, keys: 'comfyui' },
];

/**
 * In a folder it takes both the name and a key. A file that the user named may have been renamed or piped.
 * `isAlone` when the import has no other source.
 */
export async function configKindOf(input: Input, isAlone: boolean): Promise<ConfigKind | null> {
  const name = input.path.at(-1) ?? '';
  if (name.toLowerCase() === STATE_FILE) return 'state';
  // A shell's `*` names the examples too.
  if (EXAMPLE.test(name) && (!input.isNamed || (!isAlone && input.sibling('machines.yaml')))) return 'example';
  const named = KINDS.find((one) => one.name.test(name));
  if (named && (input.isNamed || named.kind === 'agent')) return named.kind;
  if (!named && (!input.isNamed || /\.(jsonl?|ndjson|csv|tsv|log|md)$/i.test(name))) return null;
  const head = await headOf(input.open(), LONGEST);
  if (named) return new RegExp(String.raw`\b(${named.keys})["']?\s*:`, 'i').test(head) ? named.kind : null;
  return KINDS.find(({ keys }) => new RegExp(`^["']?(${keys})["']?:`, 'im').test(head))?.kind ?? null;
}

/** Throws when it is not YAML, of which JSON is a part. */
export async function treeOf(input: Input): Promise<Written> {
  let text = '';
  for await (const piece of decoded(input.open(), true)) {
    text += piece;
    if (text.length > LONGEST)
      throw new PitwallError(
        'bad_file',
        'A configuration file may be at most 256 KiB. Check that it is the right one.',
      );
  }
  const { parseYaml } = await import('../plan/yaml.ts');
  const problems: Problem[] = [];
  try {
    const tree = parseYaml(input.name, text, problems, 'configuration file');
    if (problems.length === 0) return tree;
  } catch (error) {
    if (!(error instanceof PlanError)) throw error;
  }
  throw new PitwallError('bad_file', `Line ${problems[0]?.line}: ${problems[0]?.message}`);
}
