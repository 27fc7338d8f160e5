// Set-up's flags, checked before anything is planned.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { PitwallError } from '../../core/errors.ts';
import { tagFrom } from '../../core/torch/builds.ts';
import { TORCH_VERSION } from '../../core/torch/candidates.ts';
import { homePath } from '../../machine/home.ts';
import { isComfyui } from '../../services/setup/comfyui.ts';
import { mirrorFrom } from '../../services/setup/mirror.ts';
import { pythonAt } from '../../services/setup/python.ts';
import type { EngineName, SetupRequest } from '../../services/setup/step.ts';
import type { Platform } from '../../services/setup/target.ts';

type Texts = 'python' | 'torch' | 'torchIndex' | 'torchVersion' | 'comfyuiDir' | 'comfyuiRepo' | 'ollamaMirror';
type Switches = 'yes' | 'dryRun' | 'update' | 'sudo' | 'json' | 'skipOllama' | 'skipComfyui' | 'skipVllm';

export type SetupOptions = Partial<Record<Texts, string> & Record<Switches, boolean> & { platform: Platform }>;

function refuse(message: string): never {
  throw new PitwallError('usage', message);
}

const given = <T>(text: string | undefined, read: (text: string) => T): T | undefined =>
  text === undefined ? undefined : read(text);

const tagOf = (text: string): string =>
  tagFrom(text) ??
  refuse('--torch takes a build such as stable/cu130, nightly/cu130, stable/rocm7.2, stable/metal or stable/cpu.');

const versionOf = (text: string): string =>
  TORCH_VERSION.test(text)
    ? text
    : refuse('--torch-version takes a version such as 2.9.1 or 2.10.0.dev20251012+cu130.');

function folderOf(text: string): string {
  const dir = resolve(text);
  if (isComfyui(dir)) return dir;
  return refuse(`${dir} is not a ComfyUI. Give --comfyui-dir the folder that holds its main.py, or leave it out.`);
}

/** comfy-cli reads what follows an @ as a branch, and would print a password. */
function repositoryOf(text: string): string {
  if (text && !text.includes('@') && existsSync(text)) return resolve(text);
  if (/^(https?|git|file):\/\/[^@?]+$/.test(text)) return text;
  return refuse('--comfyui-repo takes the folder or address of a git repository, with no password or @ in it.');
}

export async function requestOf(options: SetupOptions): Promise<SetupRequest> {
  const { platform, update, sudo, python } = options;
  const skipped = { ollama: options.skipOllama, comfyui: options.skipComfyui, vllm: options.skipVllm };
  if (options.comfyuiDir !== undefined && options.comfyuiRepo !== undefined)
    refuse('Give --comfyui-dir to use a ComfyUI that you have, or --comfyui-repo to fetch one, and not both.');
  if (python !== undefined && !(await pythonAt(python))) refuse(`--python ${python} is not a Python 3 that runs.`);
  return {
    home: homePath(),
    engines: (Object.keys(skipped) as EngineName[]).filter((engine) => !skipped[engine]),
    platform,
    update,
    sudo,
    python,
    torch: given(options.torch, tagOf),
    torchIndex: given(options.torchIndex, (text) => mirrorFrom(text, '--torch-index', ['https:', 'http:', 'file:'])),
    torchVersion: given(options.torchVersion, versionOf),
    comfyuiDir: given(options.comfyuiDir, folderOf),
    comfyuiRepo: given(options.comfyuiRepo, repositoryOf),
    ollamaMirror: given(options.ollamaMirror, (text) => mirrorFrom(text, '--ollama-mirror')),
  };
}
