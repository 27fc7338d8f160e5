import { multiselect } from '@clack/prompts';
import { type Command, Option } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { surveyMachine } from '../../machine/machine.ts';
import { readInstalled } from '../../services/setup/installed.ts';
import { lockSetup } from '../../services/setup/lock.ts';
import { planSetup, type SetupPlan } from '../../services/setup/plan.ts';
import { runSetup, type StepOutcome } from '../../services/setup/run.ts';
import { ENGINE_TITLES, type SetupRequest, type Step } from '../../services/setup/step.ts';
import { PLATFORMS, type Target, targetOf } from '../../services/setup/target.ts';
import { logPath } from '../../services/setup/workshop.ts';
import { answered } from '../add/ask-entry.ts';
import { EXIT_FAILED, noteError } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { requestOf, type SetupOptions } from '../options/setup.ts';
import { statusLine } from '../status-line.ts';
import { isInteractive, note, print, printJson } from '../terminal.ts';
import { newsLine, outcomeLines, planLines, stepLine } from '../views/setup.ts';

const EXAMPLES = `
Examples:
  pitwall setup --dry-run
  pitwall setup --yes --skip-vllm
  pitwall setup --comfyui-dir ~/ComfyUI --torch nightly/cu130
  pitwall setup --update`;

const VLLM_NEEDS = `vLLM serves one model, so name it in the data folder's agent.yaml:
  engines:
    vllm:
      command: vllm serve MODEL --host {host} --port {port}`;

/** The steps of the engines that the user leaves ticked. */
async function ask({ steps }: SetupPlan): Promise<Step[]> {
  const engines = [...new Set(steps.filter(({ action }) => action !== 'skip').map(({ engine }) => engine))];
  if (engines.length === 0) return steps;
  if (!process.stdin.isTTY || !isInteractive(process.stderr))
    throw new PitwallError('usage', 'There is no terminal to ask on. Add --yes to carry out this plan.');
  const chosen = await answered(
    multiselect({
      message: 'Set up which? Space chooses, and Enter starts.',
      options: engines.map((value) => ({ value, label: ENGINE_TITLES[value] })),
      initialValues: engines,
      required: false,
      output: process.stderr,
    }),
  );
  return steps.filter(({ engine }) => chosen.includes(engine));
}

async function watch(request: SetupRequest, steps: Step[]): Promise<StepOutcome[]> {
  const status = statusLine();
  function say(line: string): void {
    status.clear();
    note(line);
  }
  return runSetup(request, steps, {
    signal: interruption(),
    onStep: (step) => step.action !== 'keep' && say(stepLine(step, process.stderr)),
    onNews: (message) => say(newsLine(message, process.stderr)),
    onProgress: status.show,
  }).finally(status.clear);
}

async function install(request: SetupRequest, target: Target, { yes, json }: SetupOptions): Promise<void> {
  const plan = await planSetup(request, target);
  note([...planLines(plan, process.stderr), ''].join('\n'));
  const chosen = yes ? plan.steps : await ask(plan);
  const log = logPath(request.home);
  if (chosen.length > 0) note(`Setting up. The installers' output goes to ${log}`);
  const steps = await watch(request, chosen);
  const installed = readInstalled(request.home);
  const ok = steps.every(({ status, action }) => status === 'ok' || action === 'skip');
  await (json ? printJson({ ok, ...plan, steps, installed, log }) : print(['', ...outcomeLines(steps, installed)]));
  for (const { engine, error } of steps) if (error) noteError(`${ENGINE_TITLES[engine]}: ${error}`);
  if (!ok) {
    process.exitCode = EXIT_FAILED;
    note(`Run the same command to go on from here. The log is ${log}`);
  } else if (steps.some(({ status }) => status === 'ok')) {
    note('\n`pitwall up` and `pitwall agent` find these when they start. Restart one that is running.');
    if (steps.some(({ engine, status }) => engine === 'vllm' && status === 'ok')) note(VLLM_NEEDS);
  }
}

async function setUp(options: SetupOptions): Promise<void> {
  const request = await requestOf(options);
  const target = targetOf(await surveyMachine(), request.platform);
  if (options.dryRun) {
    const plan = await planSetup(request, target);
    return options.json ? printJson(plan) : print(planLines(plan, process.stdout));
  }
  if (!target.isHere)
    throw new PitwallError(
      'usage',
      `This machine is not ${target.platform}. Add --dry-run to see that platform's plan.`,
    );
  const unlock = await lockSetup(request.home);
  await install(request, target, options).finally(unlock);
}

export function define(command: Command): void {
  command
    .option('--dry-run', 'show the plan, and change nothing')
    .option('-y, --yes', 'carry out the plan without asking')
    .option('--update', 'fetch the newest of what set-up installed, and choose PyTorch afresh')
    .addOption(new Option('--platform <name>', 'in place of the one that is detected').choices(PLATFORMS))
    .option('--skip-ollama', 'leave Ollama out')
    .option('--skip-comfyui', 'leave ComfyUI out')
    .option('--skip-vllm', 'leave vLLM out')
    .option('--comfyui-dir <folder>', 'use this ComfyUI, with an environment of its own, and fetch none')
    .option('--torch <tag>', "ComfyUI's PyTorch build, such as stable/cu126, nightly/cu130 or stable/cpu")
    .option('--torch-version <version>', 'its exact version, such as 2.9.1 or one recorded with a result')
    .option('--torch-index <url>', "a mirror of PyTorch's wheels")
    .option('--python <program>', 'the Python to make environments from (default: python3, if it is new enough)')
    .option('--comfyui-repo <url>', "a mirror of ComfyUI's git repository")
    .option('--ollama-mirror <url>', "a folder with the files of one of Ollama's releases")
    .option('--sudo', 'install a missing system package (venv, git or zstd) with sudo and apt-get')
    .addHelpText('after', EXAMPLES)
    .action(setUp);
}
