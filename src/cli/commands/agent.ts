import { type Command, InvalidArgumentError } from 'commander';
import type { AgentOptions } from '../../agent/agent.ts';
import type { AgentConfig } from '../../agent/config.ts';
import type { Wanted } from '../../agent/link/enrolment.ts';
import type { Binding } from '../../agent/port/listen.ts';
import { enrolOnly, type Listening, type Service, serveHub } from '../../agent/serve.ts';
import { hubAddress } from '../../core/address.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { memberNameSchema } from '../../core/fleet/member.ts';
import type { Welcome } from '../../core/fleet/protocol.ts';
import { versionGap } from '../../core/fleet/versions.ts';
import { oneLine } from '../../core/text.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { trustOf } from '../../machine/tls/trust.ts';
import { type AgentFlags, agentSetup } from '../agent-setup.ts';
import { type Log, type LogOptions, logOptions, openLog } from '../log.ts';
import { collect } from '../options/job.ts';
import { toHost, toPort } from '../options/listen.ts';
import { telemetryOptions } from '../options/telemetry.ts';
import { type StopOptions, stopOptions, stopping } from '../stopping.ts';
import { hasPrinted, type Level, note, noteAt, print, printJson } from '../terminal.ts';

interface Options extends AgentFlags, LogOptions, StopOptions {
  hub?: string;
  token?: string;
  pin?: string;
  ca?: string;
  name?: string;
  port?: number;
  host?: string;
  enrolOnly?: boolean;
  json?: boolean;
}

function toName(value: string): string {
  const { data, error } = memberNameSchema.safeParse(value);
  if (error) throw new InvalidArgumentError(`A machine's name ${error.issues[0]?.message}.`);
  return data;
}

function bindingBy(options: Options, config: AgentConfig): Binding | null {
  const port = options.port ?? config.port;
  if (port !== null) return { host: options.host ?? config.host ?? '127.0.0.1', port };
  if (options.host === undefined) return null;
  throw new PitwallError(
    'usage',
    'An agent listens only when it is given a port. Add --port 9001, or leave --host out.',
  );
}

/** Keeps the token from the engines and tools that the agent starts, and from anyone who lists processes. */
function takeToken({ token }: Options): string | null {
  const taken = (token ?? process.env.PITWALL_TOKEN)?.trim() || null;
  delete process.env.PITWALL_TOKEN;
  if (token) process.title = ['pitwall', ...process.argv.slice(2)].join(' ').replace(/(--token[ =])\s*\S+/g, '$1*');
  const role = token ? null : /^pw_(admin|read)_/.exec(taken ?? '')?.[1];
  if (!role) return taken;
  // The variable serves the other commands too, and an agent that has enrolled needs no token.
  note(`PITWALL_TOKEN has the role ${role}, not agent, so the agent does not use it.`);
  return null;
}

function wantedBy(options: Options, config: AgentConfig, token: string | null, listens: boolean): Wanted {
  const hub = options.hub ?? (process.env.PITWALL_HUB || config.hub);
  return {
    name: options.name ?? config.name,
    hub: hub === null ? null : hubAddress(hub),
    lastHub: listens ? null : config.central && hubAddress(config.central),
    token,
    trust: trustOf({ pin: options.pin, ca: options.ca, token }),
  };
}

function listeningLine({ url, isLoopback, hub, hasSecret }: Listening): string {
  const where = `Listening at ${url}${isLoopback ? ', for this machine only (--host opens it to others)' : ''}.`;
  if (hub !== null) return where;
  return hasSecret
    ? `${where} A hub dials it once it has the address, from \`pitwall machines add NAME --address URL\`.`
    : `${where} No hub can dial it until it is given --token.`;
}

/** Says each change once, however often it is met. */
function reporter({ json }: Options, log: Log): Pick<Service, 'onListening' | 'onWelcome' | 'onTrouble'> {
  let last = '';
  let url: string | null = null;
  const say = (level: Level, event: string, line: string): void => {
    if (line === last) return;
    if (log.isJson) log.event(level, event, line);
    else noteAt(level, oneLine(line, 1000));
    last = line;
  };
  const introduce = (agent: { id: string | null; name: string | null; hub: string | null }): void => {
    if (json && !hasPrinted()) void printJson({ ...agent, url });
  };
  return {
    onListening(listening): void {
      url = listening.url;
      say('info', 'listening', listeningLine(listening));
      if (listening.hub === null) introduce({ id: null, name: listening.name, hub: null });
    },
    onWelcome({ id, name, version }: Welcome, hub): void {
      say('info', 'joined', `Joined ${hub ?? 'the hub'} as ${name}. ${versionGap(version, pitwallVersion()) ?? ''}`);
      introduce({ id, name, hub });
    },
    onTrouble: (error): void => say('warn', 'link.failed', `${messageOf(error)} The agent keeps trying.`),
  };
}

function jobLog(log: Log): AgentOptions['onJob'] {
  return ({ run_id, spec: { kind } }, isRunning) => {
    const verb = isRunning ? 'started' : 'ended';
    log.event('info', `job.${verb}`, `Its part of run ${run_id} ${verb}`, { run_id, kind });
  };
}

async function run(options: Options): Promise<void> {
  const log = await openLog('agent', options);
  const token = takeToken(options);
  const setup = await agentSetup(options);
  const binding = bindingBy(options, setup.config);
  const wanted = wantedBy(options, setup.config, token, binding !== null);
  setup.options.onJob = jobLog(log);
  const service = { ...setup, ...reporter(options, log), wanted, binding, signal: stopping(options, log).signal };
  if (!options.enrolOnly) {
    await serveHub(service);
    return log.event('info', 'stopped', 'Stopped');
  }
  const { id, name, hub } = await enrolOnly(service);
  await (options.json ? printJson({ id, name, hub }) : print([oneLine(`Enrolled with ${hub} as ${name}.`)]));
}

export function define(command: Command): void {
  command
    .option('--hub <url>', "the hub's address (default: PITWALL_HUB, or the one it enrolled with)")
    .option('--token <token>', 'an agent token, needed only the first time (default: PITWALL_TOKEN)')
    .option('--name <name>', 'what the hub calls this machine (default: its hostname)', toName)
    .option('--port <port>', "listen too, for a hub that dials and for bench-race's routes", toPort)
    .option('--host <address>', 'address to listen on; beyond loopback, with a token (default: 127.0.0.1)', toHost)
    .option('--pin <sha256>', "trust only this certificate of the hub's (default: PITWALL_PIN)")
    .option('--ca <file>', "trust this authority for the hub's certificate (default: PITWALL_CA)")
    .option('--engine <address>', 'offer the engine at this address too, with OPENAI_API_KEY; may be repeated', collect)
    .option('--config <file>', "this machine's agent file, with the commands that start its engines")
    .option('--enrol-only', 'enrol and exit, so that a later `pitwall agent` needs no token');
  stopOptions(logOptions(command));
  telemetryOptions(command).action(run);
}
