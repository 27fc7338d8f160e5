import { type Command, InvalidArgumentError } from 'commander';
import type { AgentConfig } from '../../agent/config.ts';
import type { Wanted } from '../../agent/link/enrolment.ts';
import { enrolOnly, type Service, serveHub } from '../../agent/serve.ts';
import { hubAddress } from '../../core/address.ts';
import { messageOf } from '../../core/errors.ts';
import { memberNameSchema } from '../../core/fleet/member.ts';
import type { Welcome } from '../../core/fleet/protocol.ts';
import { versionGap } from '../../core/fleet/versions.ts';
import { oneLine } from '../../core/text.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { trustOf } from '../../machine/tls/trust.ts';
import { type AgentFlags, agentSetup } from '../agent-setup.ts';
import { interruption } from '../interrupt.ts';
import { collect } from '../options.ts';
import { telemetryOptions } from '../telemetry-options.ts';
import { hasPrinted, note, print, printJson } from '../terminal.ts';

interface Options extends AgentFlags {
  hub?: string;
  token?: string;
  pin?: string;
  ca?: string;
  name?: string;
  enrolOnly?: boolean;
  json?: boolean;
}

function toName(value: string): string {
  const { data, error } = memberNameSchema.safeParse(value);
  if (error) throw new InvalidArgumentError(`A machine's name ${error.issues[0]?.message}.`);
  return data;
}

function wantedBy(options: Options, config: AgentConfig): Wanted {
  const token = (options.token ?? process.env.PITWALL_TOKEN)?.trim() || null;
  // No engine or tool that the agent starts is to inherit it.
  delete process.env.PITWALL_TOKEN;
  const hub = options.hub ?? (process.env.PITWALL_HUB || config.hub);
  return {
    name: options.name ?? config.name,
    hub: hub === null ? null : hubAddress(hub),
    lastHub: config.central && hubAddress(config.central),
    token,
    trust: trustOf({ pin: options.pin, ca: options.ca, token }),
  };
}

/** Says each change once, however often it is met. */
function reporter({ json }: Options): Pick<Service, 'onWelcome' | 'onTrouble'> {
  let last = '';
  const say = (line: string): void => {
    if (line !== last) note(oneLine(line, 1000));
    last = line;
  };
  return {
    onWelcome({ id, name, version }: Welcome, hub): void {
      say(`Joined ${hub ?? 'the hub'} as ${name}. ${versionGap(version, pitwallVersion()) ?? ''}`);
      if (json && !hasPrinted()) void printJson({ id, name, hub });
    },
    onTrouble: (error): void => say(`${messageOf(error)} Trying again.`),
  };
}

async function run(options: Options): Promise<void> {
  const setup = await agentSetup(options);
  const service = { ...setup, ...reporter(options), wanted: wantedBy(options, setup.config), signal: interruption() };
  if (!options.enrolOnly) return serveHub(service);
  const { id, name, hub } = await enrolOnly(service);
  await (options.json ? printJson({ id, name, hub }) : print([oneLine(`Enrolled with ${hub} as ${name}.`)]));
}

export function define(command: Command): void {
  command
    .option('--hub <url>', "the hub's address (default: PITWALL_HUB, or the one it enrolled with)")
    .option('--token <token>', 'an agent token, needed only the first time (default: PITWALL_TOKEN)')
    .option('--name <name>', 'what the hub calls this machine (default: its hostname)', toName)
    .option('--pin <sha256>', "trust only this certificate of the hub's (default: PITWALL_PIN)")
    .option('--ca <file>', "trust this authority for the hub's certificate (default: PITWALL_CA)")
    .option('--engine <address>', 'offer the engine at this address too, with OPENAI_API_KEY; may be repeated', collect)
    .option('--config <file>', "this machine's agent file, with the commands that start its engines")
    .option('--enrol-only', 'enrol and exit, so that a later `pitwall agent` needs no token');
  telemetryOptions(command).action(run);
}
