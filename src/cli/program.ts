// The commands as commander knows them, for running one and for the reference that is written from them.
import { Command } from 'commander';
import { DEFAULT_SHAPE } from '../core/defaults.ts';
import { pitwallVersion } from '../machine/paths.ts';

/** Each has a module of its name in `commands/`. Only the one that was asked for is loaded, for a quick start. */
export const COMMANDS: Record<string, string> = {
  up: 'start the hub and open its page (the default)',
  race: 'time one prompt on one or more models',
  sweep: 'measure throughput and latency as load grows',
  slurm: "follow, cancel or resubmit a plan's run on Slurm",
  image: 'time image generation in ComfyUI',
  compute: 'time the processor at counting primes',
  compare: 'say whether a run is slower than another',
  fit: 'say whether a model fits, and how fast it will run',
  doctor: 'show hardware and engines, and what is wrong with them',
  setup: 'install Ollama, ComfyUI and vLLM, with the PyTorch that suits the GPU',
  service: 'run the hub or an agent in the background, under systemd or launchd',
  machines: 'list, add, change or remove machines',
  agent: "run a hub's jobs on this machine",
  token: 'create, list or revoke tokens for a hub',
  models: 'show which machine has which model, and sync or delete them',
  checkpoints: "list image checkpoints, and sync them to each machine's ComfyUI",
  import: 'read results from files, GitHub Actions, InferenceX or other tools',
  imports: 'list imports, or undo one',
  export: 'write runs as JSON, for another Pitwall to import',
  add: 'add a model, GPU, precision, sequence or framework',
  registry: 'list, export, import or remove what Pitwall knows by name',
  results: 'print stored results',
  report: 'write runs as one HTML file',
  runs: 'list, show or delete runs',
  engines: 'list engines with their models; start, stop, reset or keep one warm',
  shapes: 'list shape models, or write one for another engine',
  db: 'check, back up, restore or copy the store',
  cache: "purge a hub's cached responses",
  mcp: 'serve results to an assistant over standard input and output',
};

export interface CommandModule {
  define(command: Command): void;
}

/** A command whose module is not given is only named. */
export function createProgram(modules: ReadonlyMap<string, CommandModule>): Command {
  const program = new Command('pitwall')
    .description('Measure AI inference on your own machines.')
    .version(pitwallVersion())
    .addHelpText('after', `\nTo time this machine with no download: pitwall race --model ${DEFAULT_SHAPE}`)
    .enablePositionalOptions()
    .configureOutput({ outputError: (): void => {} })
    .exitOverride();
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    const module = modules.get(name);
    if (!module) continue;
    module.define(command);
    command.option('--json', 'print one JSON document');
  }
  return program;
}
