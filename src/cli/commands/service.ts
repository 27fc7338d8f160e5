import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import { enrolledNames } from '../../agent/link/enrolment-file.ts';
import { PitwallError } from '../../core/errors.ts';
import { toNumber } from '../../core/numbers.ts';
import { visible } from '../../core/text.ts';
import { hubToken } from '../../hub/credentials.ts';
import { homePath } from '../../machine/home.ts';
import { readRunningHub } from '../../services/hub-client/running.ts';
import { followLog, readLog } from '../../services/service/log.ts';
import { ROLES, type Role, type Service, type State } from '../../services/service/manager.ts';
import { envFile, leftOut, programOf } from '../../services/service/program.ts';
import { install, installed, serviceOf, start, thisHost, uninstall } from '../../services/service/service.ts';
import { EXIT_FAILED } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { serviceFlags } from '../options/service.ts';
import { isInteractive, note, paint, print, printJson, write } from '../terminal.ts';

interface Options {
  json?: boolean;
  system?: boolean;
  dryRun?: boolean;
  start?: boolean;
  platform?: string;
  lines: number;
  follow?: boolean;
}

type Standing = Service & { state: State['state'] | 'uninstalled'; pid: number | null };

const MOST_LINES = 10_000;

function toLines(value: string): number {
  const lines = toNumber(value);
  if (Number.isInteger(lines) && lines >= 1 && lines <= MOST_LINES) return lines;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_LINES}.`);
}

const allInstalled = (role: Role | undefined): Service[] =>
  (role ? [role] : ROLES).flatMap((one) => installed(thisHost(), one) ?? []);

function notInstalled(role: Role | undefined): string {
  return `No ${role ?? 'hub or agent'} is installed as a service. Run \`pitwall service install ${role ?? 'hub|agent'}\`.`;
}

function chosen(role: Role | undefined): Service {
  const [service, other] = allInstalled(role);
  if (!service) throw new PitwallError('not_found', notInstalled(role));
  if (other) throw new PitwallError('usage', 'Both are installed. Say which: hub or agent.');
  return service;
}

/** The link holds the admin's token, so only a terminal is shown it. */
function hubLines(pid: number | null): string[] {
  const hub = readRunningHub();
  if (!hub || hub.pid !== pid) return [];
  if (!isInteractive(process.stdout))
    return [`  At ${hub.url}. In a terminal, \`pitwall service status\` gives its sign-in link.`];
  return [`  Sign in with ${paint('cyan', `${hub.signIn}${hubToken(homePath())}`)}`];
}

function show(standings: Standing[], json = false): Promise<void> {
  if (json) {
    const services = standings.map(({ role, manager, scope, file, state, pid }) => {
      return { role, manager: manager.name, scope, file, state, pid };
    });
    return printJson({ services });
  }
  return print(
    standings.flatMap(({ role, file, state, pid }) => [
      `The ${role} ${state === 'failed' ? 'has' : 'is'} ${state}${pid ? `, as process ${pid}` : ''} (${visible(file)}).`,
      ...(state === 'failed' ? [`  \`pitwall service logs ${role}\` says why.`] : []),
      ...(role === 'hub' ? hubLines(pid) : []),
    ]),
  );
}

const standingOf = async (service: Service): Promise<Standing> => ({
  ...service,
  ...(await service.manager.stateOf(service)),
});

async function installOne(words: string[], options: Options): Promise<void> {
  const named = ROLES.find((one) => one === words[0]);
  if (!named && words[0]?.startsWith('-') === false) {
    throw new PitwallError('usage', 'A service is a hub or an agent. Write `pitwall service install hub`, or `agent`.');
  }
  const role = named ?? (enrolledNames(homePath()).length > 0 ? 'agent' : 'hub');
  if (options.platform && !options.dryRun) {
    throw new PitwallError('usage', "--platform shows another system's file, so it goes with --dry-run.");
  }
  const host = thisHost();
  if (host.system.isRoot && process.env.SUDO_USER && !options.dryRun) {
    const remedy = 'Run it without sudo and with --system, which calls sudo only where it must.';
    throw new PitwallError('usage', `Under sudo, the service would run as root, on root's data folder. ${remedy}`);
  }
  const platform = options.platform && (options.platform === 'macos' ? 'darwin' : 'linux');
  const service = serviceOf(
    host,
    role,
    options.system || host.system.isRoot ? 'system' : 'user',
    platform || undefined,
  );
  const { manager, scope, file } = service;
  const text = manager.textOf(
    service,
    programOf(host.system, role, await serviceFlags(role, words.slice(named ? 1 : 0))),
  );
  if (options.dryRun) {
    if (options.json) return printJson({ role, manager: manager.name, scope, file, text });
    note(`This would be ${visible(file)}:`);
    return write(text);
  }
  for (const remark of await install(service, text)) note(remark);
  const secrets = leftOut(host.system);
  if (secrets.length > 0) note(`It is not given ${secrets.join(', ')}. Put what it needs in ${visible(envFile())}.`);
  if (options.start) await start(service);
  return show([await standingOf(service)], options.json);
}

async function status(role: Role | undefined, { json }: Options): Promise<void> {
  const standings = await Promise.all(allInstalled(role).map(standingOf));
  if (standings.length === 0 || standings.some(({ state }) => state !== 'running')) process.exitCode = EXIT_FAILED;
  return standings.length > 0 || json ? show(standings, json) : print([notInstalled(role)]);
}

async function logs(role: Role | undefined, { lines, follow = false, json }: Options): Promise<void> {
  if (follow && json) throw new PitwallError('usage', '--follow never ends, so it cannot be one JSON document.');
  const service = chosen(role);
  if (follow) return followLog(service, lines, (text) => void write(visible(text)), interruption());
  const text = await readLog(service, lines);
  return json ? printJson({ role: service.role, lines: text.match(/.+/g) ?? [] }) : write(visible(text));
}

export function define(command: Command): void {
  command.configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('install')
    .description('install and start it; flags after -- go to `pitwall up` or `pitwall agent`')
    .usage('[hub|agent] [options] [-- flags]')
    .argument('[words...]')
    .option('--system', 'start at boot with no one logged in, still as you; uses sudo')
    .option('--no-start', 'do not start it now')
    .option('--dry-run', 'print its file, and change nothing')
    .addOption(new Option('--platform <name>', 'with --dry-run, whose file').choices(['linux', 'linux-gb10', 'macos']))
    .action((words: string[], _, self: Command) => installOne(words, self.optsWithGlobals()));

  function action(
    name: string,
    summary: string,
    work: (role: Role | undefined, options: Options) => Promise<void>,
  ): Command {
    return command
      .command(name)
      .description(summary)
      .addArgument(new Argument('[role]', 'needed where both are installed').choices(ROLES))
      .action((role: Role | undefined, _, self: Command) => work(role, self.optsWithGlobals()));
  }
  function changing(name: string, summary: string, ...steps: ((service: Service) => Promise<unknown>)[]): void {
    action(name, summary, async (role, { json }) => {
      const service = chosen(role);
      for (const step of steps) await step(service);
      await show(
        [steps.includes(uninstall) ? { ...service, state: 'uninstalled', pid: null } : await standingOf(service)],
        json,
      );
    });
  }
  const stop = (service: Service): Promise<void> => service.manager.stop(service);
  changing('start', 'start it, and see that it stays up', start);
  changing('stop', 'stop it until the next boot or login', stop);
  changing('restart', 'stop it and start it, as after an update', stop, start);
  action('status', 'say whether it runs; the exit status is 1 if not', status);
  action('logs', 'print the end of its log', logs)
    .option('-n, --lines <n>', 'how many lines', toLines, 50)
    .option('-f, --follow', 'keep printing until Ctrl-C');
  changing('uninstall', 'stop it and remove its file; the data folder stays', uninstall);
}
