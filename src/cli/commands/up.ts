import { once } from 'node:events';
import { join } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { createAgent } from '../../agent/agent.ts';
import { DEFAULT_PORT } from '../../core/defaults.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import { SAMPLING } from '../../core/telemetry/settings.ts';
import { hubToken } from '../../hub/credentials.ts';
import { type ExposureChoice, exposureOf } from '../../hub/exposure.ts';
import { type Hub, startHub } from '../../hub/hub.ts';
import { keepPruning } from '../../hub/retention.ts';
import { stopHub } from '../../hub/stop.ts';
import { suitHeapToHub } from '../../machine/heap.ts';
import { homePath } from '../../machine/home.ts';
import type { Store } from '../../store/schema.ts';
import { agentSetup } from '../agent-setup.ts';
import { noteError } from '../fail.ts';
import { type Log, type LogOptions, logOptions, openLog } from '../log.ts';
import { orVariable } from '../options/from-variable.ts';
import { collect } from '../options/job.ts';
import { toHost, toPort } from '../options/listen.ts';
import { toDays } from '../options/retention.ts';
import { type TelemetryOptions, telemetryOptions, toKept } from '../options/telemetry.ts';
import { type StopOptions, stopOptions, stopping } from '../stopping.ts';
import { note, noteAt, print, printJson } from '../terminal.ts';
import { logEvents } from '../views/hub-events.ts';
import { hubGreeting } from '../views/hub-greeting.ts';
import { logRuns } from '../views/hub-log.ts';
import { withStore } from '../with-store.ts';

interface Options extends TelemetryOptions, ExposureChoice, LogOptions, StopOptions {
  retain?: number;
  retainDryRun?: boolean;
  port: number;
  open: boolean;
  agent: boolean;
  firstLap: boolean;
  link: boolean;
  public?: boolean;
  engine?: string[];
  config?: string;
  json?: boolean;
}

const LINGER_MS = 2000;

function toProxy(value: string): string {
  const url = URL.canParse(value) ? new URL(value) : null;
  if (url?.protocol === 'https:' && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError(
    'Give the https address that the proxy serves, with no path: https://pitwall.example.',
  );
}

/** Over SSH or in a container there is no screen, and a text browser would take over the terminal. */
function hasScreen(): boolean {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME, BROWSER } = process.env;
  return process.platform !== 'linux' || Boolean(DISPLAY || WAYLAND_DISPLAY || WSL_DISTRO_NAME || BROWSER);
}

async function openBrowser(link: string): Promise<void> {
  const { default: open } = await import('open');
  await open(link).catch(() => note('No browser could be started. Open the link above.'));
}

async function greet(hub: Hub, options: Options, log: Log): Promise<void> {
  const willOpen = options.open && hasScreen();
  logEvents(log, hub.monitor);
  if (!log.isJson) hub.dispatcher.watch(logRuns());
  // Begun before the link is out, so that the page never opens on an empty store and then changes its mind.
  const lap = options.firstLap ? await hub.beginFirstLap(willOpen) : null;
  lap?.finished.catch((error: unknown) => noteError(messageOf(error)));
  const { urls, pin } = hub.reach();
  const { isHeld: runs_fleet, absence } = hub.lease;
  // A collector takes standard output too.
  const link = options.link && !log.isJson ? hub.signInLink : null;
  log.event('info', 'listening', `Listening at ${hub.url}`, { url: hub.url, pin, runs_fleet });
  if (options.json) await printJson({ url: hub.url, sign_in_url: link, urls, pin, runs_fleet });
  else if (!log.isJson) await print(hubGreeting(hub, link));
  if (absence) note(absence);
  if (willOpen) await openBrowser(hub.oneTimeLink());
}

async function retain(store: Store, hub: Hub, options: Options, signal: AbortSignal): Promise<void> {
  if (options.retain === undefined) return;
  return keepPruning(store, hub, { days: options.retain, dryRun: options.retainDryRun === true }, signal);
}

async function up(options: Options): Promise<void> {
  const log = await openLog('hub', options);
  if (options.retainDryRun && options.retain === undefined) {
    throw new PitwallError('usage', '--retain-dry-run goes with --retain. Give an age, such as --retain 90d.');
  }
  const exposure = await exposureOf(options);
  const { config, options: agentOptions } = await agentSetup(options);
  const { signal, graceMs } = stopping(options, log);
  const stopped = once(signal, 'abort');
  await withStore(async (store) => {
    suitHeapToHub();
    const agent = options.agent ? await createAgent(agentOptions) : null;
    let hub: Hub | undefined;
    let pruning: Promise<void> | undefined;
    try {
      hub = await startHub({
        store,
        own: agent && { agent, config, folder: join(homePath(), 'own-agent') },
        token: hubToken(homePath()),
        exposure,
        port: options.port,
        isPublic: options.public === true,
      });
      await greet(hub, options, log);
      pruning = retain(store, hub, options, signal);
      await stopped;
    } finally {
      const cutOff = hub ? await stopHub(hub, graceMs()) : 0;
      if (cutOff > 0) noteAt('warn', `Cut off ${plural(cutOff, 'request')} that had not finished.`);
      await Promise.all([pruning, agent?.close()]);
    }
  });
  log.event('info', 'stopped', 'Stopped');
  // Work whose caller has gone, such as packing Pitwall for a machine, is not waited for.
  setTimeout(() => process.exit(), LINGER_MS).unref();
}

export function define(command: Command): void {
  const age = new Option('--retain <age>', "remove older runs' request records and telemetry, as in 90d");
  command
    .option('--port <port>', 'port to listen on', toPort, DEFAULT_PORT)
    .option('--host <address>', 'address to listen on; beyond loopback, with TLS', toHost, '127.0.0.1')
    .option('--tls', 'speak TLS on loopback too')
    .option('--cert <file>', 'a certificate with its chain, as PEM (default: a self-signed one)')
    .option('--key <file>', "the certificate's key")
    .option('--proxy <url>', 'the https address of a proxy in front of the hub', toProxy)
    .option('--engine <address>', 'offer the engine at this address too, with OPENAI_API_KEY; may be repeated', collect)
    .option('--config <file>', "this machine's agent file, with the commands that start its engines")
    .option('--no-open', 'do not open a browser')
    .option('--no-link', 'do not print the sign-in link, as when the output goes to a log')
    .option('--no-agent', 'run no jobs on this machine')
    .option('--no-first-lap', 'do not run a first benchmark on an empty store')
    .option('--public', 'let anyone who can reach the hub read runs, with their prompts and replies')
    .addOption(orVariable(age.argParser(toDays), 'PITWALL_RETAIN'))
    .option('--retain-dry-run', 'only log what --retain would remove');
  stopOptions(logOptions(command));
  telemetryOptions(command)
    .option(
      '--telemetry-samples <n>',
      `how many of the latest to keep for the page (default: ${SAMPLING.keep})`,
      toKept,
    )
    .action(up);
}
