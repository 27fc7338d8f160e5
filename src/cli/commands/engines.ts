import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import type { EngineInfo, ModelInfo } from '../../core/catalog.ts';
import { PitwallError } from '../../core/errors.ts';
import { ENGINE_ACTIONS, type EngineAction } from '../../core/fleet/control.ts';
import { describeControl } from '../../core/fleet/control-words.ts';
import { explainProbe } from '../../core/fleet/torch-words.ts';
import { ABSENT, formatBytes } from '../../core/format.ts';
import { engineName } from '../../core/lane-names.ts';
import { oneLine } from '../../core/text.ts';
import { homePath } from '../../machine/home.ts';
import { loadModule } from '../../machine/modules.ts';
import { listEngines } from '../../services/engines.ts';
import type { HubChoice } from '../../services/hub-client/find.ts';
import { engineAddress } from '../../services/lanes/lanes.ts';
import { hubOptions } from '../options/hub.ts';
import { collect, keysFor } from '../options/job.ts';
import { figure, table, text } from '../table.ts';
import { note, paint, print, printJson } from '../terminal.ts';

function remark({ remote, generates_text, synthetic }: ModelInfo): string {
  return remote ? 'runs in the cloud' : !generates_text ? 'generates no text' : synthetic ? 'random weights' : '';
}

const COLUMNS = [
  text<ModelInfo>('Model', (model) => model.name),
  text<ModelInfo>('Quantisation', (model) => model.quantization ?? ABSENT),
  figure<ModelInfo>('Size', (model) => (model.size_bytes === null ? ABSENT : formatBytes(model.size_bytes))),
  text<ModelInfo>('', remark),
];

const CHECKPOINT_COLUMNS = [text<ModelInfo>('Checkpoint', (model) => model.name)];

function modelLines({ kind, models }: EngineInfo): string[] {
  const [columns, none] = kind === 'comfyui' ? [CHECKPOINT_COLUMNS, 'No checkpoints.'] : [COLUMNS, 'No models.'];
  return models.length > 0 ? table(columns, models) : [none];
}

function describe(engine: EngineInfo): string[] {
  const { address, framework, version, problem, control } = engine;
  const title = `${paint('bold', oneLine(engineName(address)))}  ${oneLine([framework, version].filter(Boolean).join(' '))}`;
  const probe = control?.torch?.probe;
  // A problem says how it stands already.
  const standing = control && !problem && `${control.name} is ${describeControl(control)}.`;
  const state = [standing, probe && (probe.ok || !problem) && explainProbe(probe), control?.note].flatMap(
    (line) => line || [],
  );
  const body = problem ? [oneLine(problem, 2000)] : modelLines(engine);
  return [title.trimEnd(), ...[...state.map((line) => oneLine(line, 2000)), ...body].map((line) => `  ${line}`), ''];
}

interface Options extends HubChoice {
  url?: string[];
  on?: string;
  json?: boolean;
}

/** Listing this machine's engines needs no hub, nor the code that reaches one. */
const throughHub = (): Promise<typeof import('../control-engine.ts')> => loadModule('cli/control-engine.js');

/** Only the process that started an engine knows its state, and of those only a hub can be asked. */
async function enginesHere(addresses: string[]): Promise<EngineInfo[]> {
  const holds = (file: string): boolean => existsSync(join(homePath(), file));
  const asked = holds('hub.json') && !process.env.PITWALL_HUB ? throughHub() : null;
  const [found, controlled = []] = await Promise.all([
    listEngines(addresses, keysFor(addresses)),
    // A hub that refuses is no reason to list nothing.
    asked?.then((module) => module.controlledHere()).catch(() => []),
  ]);
  if (controlled.length === 0 && holds('agent.yaml')) {
    note('For the state of the engines in agent.yaml, ask the hub: `pitwall engines --on MACHINE`.');
  } else if (controlled.length === 0 && holds('engines/installed.json')) {
    note('What `pitwall setup` installed can be started while `pitwall up` or `pitwall agent` is running.');
  }
  return [...controlled, ...found.filter(({ address }) => !controlled.some((one) => one.address === address))];
}

async function list({ url = [], on, hub, pin, json }: Options): Promise<void> {
  const engines =
    (on ?? hub) === undefined
      ? await enginesHere(url.map(engineAddress))
      : await (await throughHub()).enginesOn({ on, hub, pin });
  await (json ? printJson({ engines }) : print(engines.flatMap(describe).slice(0, -1)));
}

const SUMMARIES: Record<EngineAction, string> = {
  start: "start an engine that set-up installed or its agent's file names, and wait until it is ready",
  stop: 'stop an engine that its agent started',
  reset: 'stop it and start it again, showing each step',
  warm: 'keep it running, and a model of Ollama loaded',
};

export function define(command: Command): void {
  hubOptions(command)
    .addOption(
      new Option('--url <address>', 'also ask the engine at this address; may be repeated')
        .argParser(collect)
        .conflicts(['on', 'hub']),
    )
    .option('--on <machine>', "a machine of the hub's fleet (default: this one, or the hub's own)")
    .configureHelp({ showGlobalOptions: true })
    .enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('list the engines, with their models (the default)')
    .action(() => list(command.opts()));
  for (const action of ENGINE_ACTIONS) {
    const one = command.command(`${action} <name>`).description(SUMMARIES[action]);
    if (action === 'warm') {
      one.option('--model <model>', 'the model to keep loaded');
      one.addOption(new Option('--off', 'stop keeping it warm').conflicts('model'));
    }
    one.action(async (name: string, { model, off }: { model?: string; off?: boolean }) => {
      const { url, ...options } = command.opts<Options>();
      if (url) throw new PitwallError('usage', `--url only lists. \`${action}\` takes a name from the agent's file.`);
      await (await throughHub()).controlEngine({ engine: name, action, warmth: { keep: !off, model } }, options);
    });
  }
}
