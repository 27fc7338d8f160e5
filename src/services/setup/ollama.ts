// Ollama, from its makers' archives, in the data folder. Their script would want root, a user and a service.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import type { Gpu } from '../../core/machine.ts';
import { ensureFolder } from '../../machine/home.ts';
import { readJsonFile, writeJsonFile } from '../../machine/json-file.ts';
import { type System, thisSystem } from '../../machine/system.ts';
import { findTool } from '../../machine/tools/launch.ts';
import { enginesFolder, recordInstalled } from './installed.ts';
import { archivesFor, download, OLLAMA_RELEASE } from './ollama-release.ts';
import { actionFor, type EnginePlan, type Situation, type Step } from './step.ts';
import { needTool } from './system-packages.ts';
import type { Workshop } from './workshop.ts';

const MAC_APP = '/Applications/Ollama.app/Contents/Resources/ollama';
const JETPACKS: Record<string, string> = { R35: 'jetpack5', R36: 'jetpack6' };

/** An archive with its GPU libraries, and what it unpacks to. */
const ARCHIVE_GB = { linux: 6, other: 1 };

const hashesSchema = z.array(z.string());

/** By the real processor, whatever --platform says. AMD's and the Jetsons' libraries come apart. */
export function stemsFor(system: Pick<System, 'platform' | 'arch' | 'read'>, gpus: Gpu[] | null): string[] {
  if (system.platform === 'darwin') return ['ollama-darwin'];
  const base = `ollama-linux-${system.arch === 'x64' ? 'amd64' : system.arch}`;
  const jetpack = JETPACKS[/\bR\d+/.exec(system.read('/etc/nv_tegra_release'))?.[0] ?? ''];
  const rocm = system.arch === 'x64' && gpus?.some(({ vendor }) => vendor === 'amd') && 'rocm';
  return [base, ...[jetpack, rocm].filter(Boolean).map((extra) => `${base}-${extra}`)];
}

/** The Mac's archive has no bin/. */
const programIn = (folder: string): string | undefined =>
  [join(folder, 'bin', 'ollama'), join(folder, 'ollama')].find(existsSync);

/** With a server running, it gives that one's version first. */
async function versionOf(shop: Workshop, program: string): Promise<string | null> {
  const { stdout, stderr } = await shop.run('Running Ollama', program, ['--version']);
  return [...`${stdout}\n${stderr}`.matchAll(/version is (\S+)/g)].at(-1)?.[1] ?? null;
}

async function record(shop: Workshop, program: string): Promise<void> {
  recordInstalled(shop.request.home, { ollama: { program, version: await versionOf(shop, program) } });
}

async function install(shop: Workshop, folder: string, gpus: Gpu[] | null): Promise<void> {
  const archives = await archivesFor(shop, stemsFor(thisSystem, gpus));
  const hashes = archives.map(({ sha256 }) => sha256);
  if (programIn(folder) && `${readJsonFile(join(folder, 'pitwall.json'), hashesSchema)}` === `${hashes}`)
    return shop.say('Ollama is the newest already');
  await shop.needDisk(archives.length * ARCHIVE_GB[thisSystem.platform === 'linux' ? 'linux' : 'other'], 'Ollama');
  if (archives.some(({ name }) => name.endsWith('.zst'))) await needTool(shop, 'zstd', 'Unpacking Ollama');
  // The old one stays until the new one has been seen to run.
  const fresh = join(shop.scratch, 'ollama');
  rmSync(fresh, { recursive: true, force: true });
  for (const archive of archives) {
    const args = ['-x', '--no-same-owner', '-f', await download(shop, archive), '-C', ensureFolder(fresh)];
    await shop.run(`Unpacking ${archive.name}`, 'tar', args);
  }
  const program = programIn(fresh);
  if (!program) throw new PitwallError('download', "Ollama's archive holds no program. Install it by its own guide.");
  await versionOf(shop, program);
  writeJsonFile(join(fresh, 'pitwall.json'), hashes);
  rmSync(folder, { recursive: true, force: true });
  renameSync(fresh, folder);
}

export async function planOllama({ request, target }: Situation): Promise<EnginePlan> {
  const folder = join(enginesFolder(request.home), 'ollama');
  const step = { id: 'ollama', engine: 'ollama' } as const;
  const isThere = programIn(folder) !== undefined;
  const theirs = isThere || !target.isHere ? undefined : (findTool('ollama') ?? findTool(MAC_APP));
  if (theirs) {
    const description = `your Ollama at ${theirs}${request.update ? ', which its own installer updates' : ''}`;
    const kept: Step = { ...step, action: 'keep', description, run: (shop) => record(shop, theirs) };
    return { steps: [kept], problems: [] };
  }
  const action = actionFor(isThere, request);
  const { host } = new URL((request.ollamaMirror ?? OLLAMA_RELEASE).url);
  const description = action === 'keep' ? `Ollama in ${folder}` : `Ollama's newest release in ${folder}, from ${host}`;
  async function run(shop: Workshop): Promise<void> {
    if (action !== 'keep') await install(shop, folder, target.gpus);
    await record(shop, programIn(folder) ?? folder);
  }
  return { steps: [{ ...step, action, description, run }], problems: [] };
}
