// A Python environment of set-up's own. What was done to it is noted inside it, so deleting it starts afresh.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import type { Problem } from '../../core/machine.ts';
import { torchProbeSchema } from '../../core/torch/probe.ts';
import { readJsonFile, writeJsonFile } from '../../machine/json-file.ts';
import type { ProgramRun } from '../../machine/tools/program.ts';
import { installedTorchSchema } from './installed.ts';
import { findPython, type Python, type PythonRange, pythonAt } from './python.ts';
import { ENGINE_TITLES, type EngineName, type Step } from './step.ts';
import { installPackage } from './system-packages.ts';
import type { Workshop } from './workshop.ts';

export const TORCH_PACKAGES = ['torch', 'torchvision', 'torchaudio'];

const notesSchema = z.object({
  python: z.string().describe('What it was made from'),
  minor: z.number(),
  torch: installedTorchSchema.optional().describe('Absent while it is being replaced'),
  worked: installedTorchSchema.optional().describe('What an unfinished update set out to replace'),
  failed: z.record(z.string(), torchProbeSchema).optional().describe('Tries of a search that was cut short'),
  packages: z.string().optional().describe('Names what was last installed in full'),
});

type Notes = z.infer<typeof notesSchema>;

/** Any of these would send an install elsewhere, or show it another environment's packages. */
export const ISOLATED: NodeJS.ProcessEnv = Object.fromEntries(
  ['PYTHONPATH', 'PYTHONHOME', 'PIP_TARGET', 'PIP_PREFIX', 'CONDA_PREFIX'].map((name) => [name, undefined]),
);

export class Environment {
  readonly folder: string;
  readonly python: string;

  constructor(folder: string) {
    this.folder = folder;
    this.python = this.program('python');
  }

  program(name: string): string {
    return join(this.folder, 'bin', name);
  }

  /** Null unless it was made whole, from a Python that is still there. */
  get notes(): Notes | null {
    return existsSync(this.python) ? readJsonFile(join(this.folder, 'pitwall.json'), notesSchema) : null;
  }

  note(change: Partial<Notes>): void {
    writeJsonFile(join(this.folder, 'pitwall.json'), { ...this.notes, ...change });
  }

  async create(shop: Workshop, { path, minor }: Python): Promise<void> {
    const make = (): Promise<ProgramRun> => {
      rmSync(this.folder, { recursive: true, force: true });
      return shop.attempt(path, ['-m', 'venv', this.folder], { env: ISOLATED });
    };
    let run = await make();
    if (run.outcome !== 'ok' && /ensurepip is not/.test(run.stdout + run.stderr)) {
      await installPackage(shop, `python3.${minor}-venv`, `${path} has no venv module`);
      run = await make();
    }
    if (run.outcome !== 'ok') throw shop.failure('Making the environment', run);
    this.note({ python: path, minor });
  }

  pip(shop: Workshop, args: string[], env: NodeJS.ProcessEnv = {}): Promise<ProgramRun> {
    const settings = { PIP_NO_INPUT: '1', PIP_USER: '0', PIP_DISABLE_PIP_VERSION_CHECK: '1' };
    return shop.attempt(this.python, ['-m', 'pip', ...args], {
      env: { ...ISOLATED, ...settings, PIP_CACHE_DIR: join(shop.scratch, 'pip'), ...env },
    });
  }

  async install(shop: Workshop, what: string, args: string[]): Promise<void> {
    const run = await this.pip(shop, ['install', ...args]);
    if (run.outcome !== 'ok') throw shop.failure(`Installing ${what}`, run);
  }

  /** By their names in lower case. */
  async versions(shop: Workshop): Promise<Map<string, string>> {
    const run = await this.pip(shop, ['list', '--format=freeze']);
    if (run.outcome !== 'ok') throw shop.failure('Listing the packages', run);
    return new Map(
      [...run.stdout.matchAll(/^(\S+)==(\S+)$/gm)].map(([, name = '', is = '']) => [name.toLowerCase(), is]),
    );
  }

  /**
   * Holds PyTorch at what is installed, for any pip that is run here later, such as a custom node's. Returns the
   * arguments that say the same, since PIP_CONSTRAINT would overrule the file.
   */
  async holdTorch(shop: Workshop): Promise<string[]> {
    const versions = await this.versions(shop);
    const pins = TORCH_PACKAGES.filter((name) => versions.has(name)).map((name) => `${name}==${versions.get(name)}\n`);
    const file = join(this.folder, 'torch-constraints.txt');
    writeFileSync(file, pins.join(''));
    // As an address, since pip would split a path at its spaces.
    writeFileSync(join(this.folder, 'pip.conf'), `[install]\nconstraint = ${pathToFileURL(file)}\n`);
    return ['--constraint', file];
  }

  releaseTorch(): void {
    rmSync(join(this.folder, 'pip.conf'), { force: true });
  }
}

interface PlannedEnvironment {
  step: Step;
  problems: Problem[];
  /** Null where it will be made anew. */
  notes: Notes | null;
}

export async function planEnvironment(
  engine: EngineName,
  environment: Environment,
  range: PythonRange,
  named: string | undefined,
): Promise<PlannedEnvironment> {
  const { folder, notes } = environment;
  const step = { id: `${engine}-environment`, engine };
  // An upgrade of the system can leave its link at another Python, which finds none of its packages.
  const isSound = notes !== null && (await pythonAt(environment.python))?.minor === notes.minor;
  const python = isSound && named === undefined ? null : await findPython(ENGINE_TITLES[engine], range, named);
  if (python instanceof PitwallError) {
    const run = (): Promise<void> => Promise.reject(python);
    return {
      step: { ...step, action: 'install', description: `a Python environment in ${folder}`, run },
      problems: [{ code: 'python_missing', severity: 'error', message: python.message }],
      notes: null,
    };
  }
  if (python === null || (isSound && python.path === notes.python)) {
    const description = `the Python 3.${notes?.minor} environment in ${folder}`;
    return { step: { ...step, action: 'keep', description }, problems: [], notes };
  }
  const description = `a Python 3.${python.minor} environment in ${folder}`;
  const run = (shop: Workshop): Promise<void> => environment.create(shop, python);
  return { step: { ...step, action: 'install', description, run }, problems: [], notes: null };
}
