import type { Command } from 'commander';
import { BUILTIN, DEFAULT_CONTEXT, START_DEADLINE } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { isObject, parseJson } from '../../core/json.ts';
import { toNumber, toSeconds, toTokens } from '../../core/numbers.ts';
import type { HubChoice } from '../../services/hub-client/find.ts';
import { hubOptions } from './hub.ts';
import { type TelemetryOptions, telemetryOptions } from './telemetry.ts';

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function listOf(parse: (value: string) => number): (value: string, earlier?: number[]) => number[] {
  return (value, earlier = []) => [...earlier, ...value.split(',').map(parse)];
}

/** A spec's field, as its flag. */
export const flagName = (field: string): string =>
  field === 'lanes' ? '--model' : `--${field.replace(/_s$/, '').replaceAll('_', '-')}`;

/** Commander's own errors repeat the value, which here may hold a secret. */
function toObject(value: string): Record<string, unknown> {
  const parsed = parseJson(value);
  if (isObject(parsed)) return parsed;
  throw new PitwallError('usage', `--extra-body must be a JSON object. Write it, in quotes, like '{"top_p":0.9}'.`);
}

/** What every command that makes a run takes. */
export interface RunOptions extends TelemetryOptions, HubChoice {
  on?: string[];
  startDeadline?: number;
  label?: string;
  json?: boolean;
}

export interface JobOptions extends RunOptions {
  model?: string[];
  url?: string[];
  apiKey?: string[];
  header?: string[];
  extraBody?: Record<string, unknown>;
  ca?: string;
  tokenizer?: string;
  api?: string;
  temperature?: number;
  context?: number;
  seed?: number;
  timeout?: number;
  hardware?: string;
  gpus?: number;
  precision?: string;
  framework?: string;
}

export function laneOptions(command: Command): Command {
  return command
    .option(
      '--model <model>',
      "an engine's model, a GGUF file, hf:owner/repo[:quant] or shape:NAME; repeat for more lanes",
      collect,
    )
    .option('--url <address>', `an engine's base address, or "${BUILTIN}"; repeat for more lanes`, collect)
    .option('--on <all|name,…>', "instead, machines of the hub's fleet, each as NAME[@ENGINE][=MODEL]", collect);
}

export function jobOptions(command: Command, temperature: number): Command {
  command
    .option('--api <api>', 'chat, or completions to skip the chat template (default: chat)')
    .option('--api-key <key>', 'for --url, once or once for each (default: OPENAI_API_KEY)', collect)
    .option('--header <name: value>', 'for --url; repeat for more. Its value is not stored', collect)
    .option('--extra-body <json>', 'fields to add to every request; null removes one', toObject)
    .option('--ca <file>', 'a certificate to trust, for an HTTPS --url')
    .option('--tokenizer <repo|path>', "a Hugging Face tokenizer, for a server with none (default: the model's)")
    .option('--temperature <t>', `sampling temperature (default: ${temperature})`, toNumber)
    .option(
      '--context <tokens>',
      `for Ollama and the built-in engine (default: ${DEFAULT_CONTEXT}, or what is needed)`,
      toTokens,
    )
    .option('--seed <n>', 'sampling seed', toNumber)
    .option('--timeout <seconds>', 'longest that one request may take (default: 600)', toSeconds)
    .option('--hardware <name>', 'what the engine runs on, where Pitwall cannot tell')
    .option('--gpus <n>', 'how many GPUs it uses', toNumber)
    .option('--precision <name>', 'its precision or quantisation')
    .option('--framework <name>', 'its software');
  return runOptions(command);
}

/** All of `RunOptions` but `--on`, which each command words for itself. */
export function runOptions(command: Command): Command {
  command
    .option('--label <text>', 'a note to keep with the run')
    .option(
      '--start-deadline <seconds>',
      `with --on, how long ready machines wait for the rest (default: ${START_DEADLINE.usual})`,
      toSeconds,
    );
  return telemetryOptions(hubOptions(command));
}

/** Pairs keys with the addresses that the user named. Engines that were only found never get one. */
export function keysFor(addresses: readonly string[], given: readonly string[] = []): Record<string, string> {
  if (given.length > 0 && (addresses.length === 0 || (given.length > 1 && given.length !== addresses.length))) {
    throw new PitwallError('usage', "--api-key goes with an engine's address: give it once, or once for each.");
  }
  const keys = (given.length > 0 ? given : [process.env.OPENAI_API_KEY ?? '']).map((key) => key.trim());
  if (addresses.length > 0 && keys.some((key) => /[^ -~]/.test(key))) {
    throw new PitwallError('usage', 'The API key holds a character that HTTP cannot carry. Copy it again.');
  }
  return Object.fromEntries(
    addresses.map((address, index) => [address, keys[index % keys.length]]).filter(([, key]) => key),
  );
}
