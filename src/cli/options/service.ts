// The flags that a service passes to `up` or `agent`, checked now, while someone is there to read an error.
import { resolve } from 'node:path';
import { Command, CommanderError } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import type { Role } from '../../services/service/manager.ts';
import { mayHoldSecret } from '../../services/service/program.ts';

/** A service does not start in this folder. */
const PATH_FLAG = /^--(config|cert|key|ca)(?:=(.*))?$/s;

const ENROL = 'Enrol first, with `pitwall agent --hub URL --token TOKEN --enrol-only`.';

async function parsed(role: Role, flags: readonly string[]): Promise<Record<string, unknown>> {
  const name = role === 'hub' ? 'up' : 'agent';
  const command = new Command(name).helpOption(false).exitOverride();
  command.configureOutput({ outputError: (): void => {} });
  (await (role === 'hub' ? import('../commands/up.ts') : import('../commands/agent.ts'))).define(command);
  try {
    return command
      .action(() => {})
      .parse(flags, { from: 'user' })
      .opts();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    const problem = error.message.replace(/^error: |\.$/g, '').replace(/\n/g, ' ');
    throw new PitwallError('usage', `After --, ${problem}. See \`pitwall ${name} --help\`.`);
  }
}

export async function serviceFlags(role: Role, flags: readonly string[]): Promise<string[]> {
  if (flags.some((flag) => /^--token(=|$)/.test(flag))) {
    throw new PitwallError('usage', `Others can read a service's file, so it takes no --token. ${ENROL}`);
  }
  if (flags.some(mayHoldSecret)) {
    const remedy = "Put an engine's key in the agent's file.";
    throw new PitwallError('usage', `Others can read a service's file, so no address may hold a secret. ${remedy}`);
  }
  if ((await parsed(role, flags)).enrolOnly) {
    throw new PitwallError('usage', `With --enrol-only the service would end at once. Leave it out. ${ENROL}`);
  }
  return flags.map((flag, index) => {
    const [, name, path] = PATH_FLAG.exec(flag) ?? [];
    if (path !== undefined) return `--${name}=${resolve(path)}`;
    const before = PATH_FLAG.exec(flags[index - 1] ?? '');
    return before && before[2] === undefined ? resolve(flag) : flag;
  });
}
