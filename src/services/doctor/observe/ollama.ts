// What Ollama has loaded, by its API, and how it was started, where its process is here.
import { readdir, readlink, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { type Endpoint, tryAsk } from '../../../engines/http/client.ts';
import { field, listAt, numberAt, textAt } from '../../../engines/http/json.ts';
import { nameOf } from '../../../engines/ollama/models.ts';
import type { EngineProcess } from '../../../machine/engine-process.ts';
import { BY_AGENT, type Launcher, launcherOf, optionOf, procFile, type System, variablesOf } from './process.ts';

export interface Loaded {
  name: string;
  family: string | null;
  /** Null for a model that is still loading, or a server that does not say. */
  gpuShare: number | null;
}

export interface OllamaProcess {
  launcher: Launcher;
  variables: Record<string, string> | null;
  /** How many requests each runner of a text model was started for, in the versions whose arguments say. */
  slots: number[];
  /** The GPU libraries beside its program, by their folders' names, such as cuda_v12. */
  libraries: string[] | null;
}

const VARIABLES = [
  'OLLAMA_NUM_PARALLEL',
  'OLLAMA_LLM_LIBRARY',
  'OLLAMA_VULKAN',
  'CUDA_VISIBLE_DEVICES',
  'ROCR_VISIBLE_DEVICES',
  BY_AGENT,
];

export async function loadedModels(endpoint: Endpoint, signal: AbortSignal): Promise<Loaded[]> {
  const models = listAt(await tryAsk(endpoint, '/api/ps', signal), 'models') ?? [];
  return models.filter(nameOf).map((model) => {
    const [size, onGpu] = [numberAt(model, 'size'), numberAt(model, 'size_vram')];
    const gpuShare = size && onGpu !== null ? Math.min(1, onGpu / size) : null;
    return { name: nameOf(model), family: textAt(field(model, 'details'), 'family'), gpuShare };
  });
}

/** The folder of its program, as Pitwall reaches it. A container's is under the process's own root. */
async function programFolder(
  { pid, commandLine }: EngineProcess,
  launcher: Launcher,
  { proc }: System,
): Promise<string | null> {
  const program = await readlink(join(proc, `${pid}`, 'exe')).catch(() => null);
  // A program that was replaced since it started lies beside its successor's libraries.
  if (program) return program.endsWith(' (deleted)') ? null : join(proc, `${pid}`, 'root', dirname(program));
  const [named = ''] = commandLine.split(' ');
  return launcher.kind === 'systemd' && isAbsolute(named) ? realpath(named).then(dirname, () => null) : null;
}

const GPU_LIBRARY = /ggml-(cuda|hip|vulkan)\./;

async function librariesIn(folder: string): Promise<string[] | null> {
  const names = await readdir(folder).catch((): string[] => []);
  // Without the base library this is some other layout, in which the others could be anywhere.
  if (!names.some((name) => /ggml-base\./.test(name))) return null;
  const found = await Promise.all(
    names.map(async (name) => {
      // Distributions put them at the top, and Ollama's own packages in a folder each.
      const own = GPU_LIBRARY.exec(name)?.[1]?.replace('hip', 'rocm');
      const inside = await readdir(join(folder, name)).catch((): string[] => []);
      return own ?? (inside.some((file) => GPU_LIBRARY.test(file)) ? name : []);
    }),
  );
  return [...new Set(found.flat())].sort();
}

export async function ollamaProcess(found: EngineProcess, system: System): Promise<OllamaProcess> {
  const launcher = await launcherOf(found.pid, system);
  const runners = await Promise.all(found.pids.map((pid) => procFile(system, pid, 'cmdline')));
  const slots = runners
    .map((line) => (line ?? '').replaceAll('\0', ' '))
    .filter((line) => optionOf(line, '--embedding', '--embeddings') === undefined)
    .flatMap((line) => Number(optionOf(line, '-np', '--parallel')) || []);
  const folder = await programFolder(found, launcher, system);
  const variables = await variablesOf(found.pid, VARIABLES, launcher, system);
  return {
    launcher: variables?.[BY_AGENT] ? { kind: 'agent' } : launcher,
    variables,
    slots,
    libraries: folder === null ? null : await librariesIn(join(folder, '..', 'lib', 'ollama')),
  };
}
