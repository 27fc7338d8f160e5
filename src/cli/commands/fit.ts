import { type Command, Option } from 'commander';
import { baseAddress } from '../../core/address.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { FIT_DEFAULTS, type FitQuestion, fitQuestionSchema } from '../../core/fit/question.ts';
import { usageError } from '../../core/spec.ts';
import { askFitAnywhere, type FitQuery } from '../ask-fit.ts';
import { hubOptions } from '../options/hub.ts';
import { collect } from '../options/job.ts';
import { print, printJson } from '../terminal.ts';

type FitOptions = Record<string, string | string[] | boolean | undefined> & {
  url?: string;
  apiKey?: string;
  hub?: string;
};

const EXAMPLES = `
Examples:
  pitwall fit llama3.3:70b --context 8k
  pitwall fit model.gguf --streams 4 --kv-type q8_0
  pitwall fit hf:unsloth/Qwen3-32B-GGUF --hardware gb10 --hardware rtx5090
  pitwall fit qwen3:32b --on mac,rtx
  pitwall fit --size 40GB --memory 64GiB`;

/** The flags as the hub's route takes them. */
function queryOf(model: string | undefined, { url, on, ...options }: FitOptions): FitQuery {
  const fields = Object.entries(options).map(([flag, value]) => [
    flag.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    typeof value === 'boolean' ? String(value) : value,
  ]);
  const engine = url === undefined || url === BUILTIN ? url : baseAddress(url);
  const all = Object.entries({ ...Object.fromEntries(fields), model, engine, machine: on });
  return Object.fromEntries(
    all.filter(([field, value]) => field in fitQuestionSchema.shape && value !== undefined),
  ) as FitQuery;
}

const SPELLINGS: Record<string, string> = { model: 'The model', machine: '--on' };

function questionOf(query: FitQuery): FitQuestion {
  const parsed = fitQuestionSchema.safeParse(query);
  if (parsed.success) return parsed.data;
  throw usageError(parsed.error, (field) => SPELLINGS[field] ?? `--${field.replaceAll('_', '-')}`);
}

export function define(command: Command): void {
  const { context, streams, kv_type, micro_batch, usable_share, size_factor } = FIT_DEFAULTS;
  command
    .argument('[model]', 'a GGUF file, an Ollama model (pulled or not), hf:owner/repo[:quant] or shape:NAME')
    .addOption(new Option('--model <model>').hideHelp())
    .option('--size <size>', 'in place of a model, the size of its weights: 40GB, 40GiB or 40g')
    .option('--context <tokens>', `for each stream (default: ${context}, or the model's if less)`)
    .option('--streams <n>', `requests served at once (default: ${streams})`)
    .option('--kv-type <type>', `the KV cache's type, such as q8_0, q4_0 or fp8 (default: ${kv_type})`)
    .option('--quantization <name>', 'estimate the model in another one, such as Q4_K_M')
    .option('--on <name,…>', 'answer for these machines of the fleet (default: all)', collect)
    .option('--memory <size>', 'ask about a GPU with this much memory, such as 24GiB')
    .option('--hardware <key>', 'ask about a GPU in the registry; repeat to compare', collect)
    .option('--gpus <n>', "how many such GPUs; 0 for this machine's CPU")
    .option('--gpu-layers <n>', 'keep only so many layers on the GPU')
    .option('--cpu-expert-layers <n>', "keep so many layers' experts in system memory")
    .option('--micro-batch <tokens>', `tokens computed at a time (default: ${micro_batch})`)
    .option('--no-flash-attention', 'for an engine that runs without it')
    .option('--full-window-cache', 'for one that gives sliding-window layers the whole context')
    .option('--latent-value-cache', 'for one that caches values beside latent vectors')
    .option('--separate-caches', 'for one that gives each stream its own cache, as llama-server -np does')
    .option('--usable-share <share>', `of the memory (default: ${usable_share})`)
    .option('--size-factor <factor>', `the peak for each byte of --size (default: ${size_factor})`)
    .option('--no-speed', 'predict no speed, and so never probe memory')
    .option('--url <address>', 'the engine that has the model')
    .option('--api-key <key>', 'for --url (default: OPENAI_API_KEY)');
  hubOptions(command)
    .addHelpText('after', EXAMPLES)
    .action(async (model: string | undefined, options: FitOptions) => {
      // The other commands take a model by this flag.
      if (model !== undefined && options.model !== undefined) throw new PitwallError('usage', 'Name one model.');
      const query = queryOf(model ?? (options.model as string | undefined), options);
      const question = questionOf(query);
      const report = await askFitAnywhere(question, query, options);
      if (options.json) return printJson(report);
      return print((await import('../views/fit.ts')).fitLines(report, question.context === undefined));
    });
}
