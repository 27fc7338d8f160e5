// Pastes a command into a real shell, as the user of a machine whose home folder is a temporary one.
import { spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { afterAll } from 'vitest';
import type { Enrolment } from '../../src/core/fleet/enrolment.ts';
import { type Launch, pitwall, until } from './pitwall.ts';
import { tempFolder } from './temp.ts';

const groups = new Set<number>();
afterAll(() => {
  for (const pid of groups) process.kill(-pid, 'SIGKILL');
});

/** Its name is one that a careless script would split. */
export function newUserHome() {
  const home = join(tempFolder(), "Zoë O'Neil");
  mkdirSync(home);
  return home;
}

export interface Terminal {
  home?: string;
  shell?: string[];
  env?: NodeJS.ProcessEnv;
}

export function paste(text: string, { home = newUserHome(), shell = ['/bin/sh'], env }: Terminal = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('XDG_'));
  const [program, ...args] = shell;
  // In a group of its own, so that Ctrl-C reaches the agent as it would from a terminal.
  const child = spawn(program as string, args, {
    env: { ...Object.fromEntries(inherited), HOME: home, ...env },
    cwd: home,
    detached: true,
  });
  const pid = child.pid as number;
  groups.add(pid);
  child.stdin.end(`${text}\n`);
  let said = '';
  for (const stream of [child.stdout, child.stderr]) {
    // PowerShell sets the terminal's modes wherever TERM names one, even when it writes to a pipe.
    stream.setEncoding('utf8').on('data', (more) => (said = stripVTControlCharacters(said + more)));
  }
  const ended = new Promise<number | null>((resolve) => child.once('close', resolve)).then((status) => {
    groups.delete(pid);
    return { status, said };
  });
  return {
    home,
    ended,
    /** Returns what it has said by then. */
    async joined(timeout?: number) {
      await until(() => said.includes('Joined') || !groups.has(pid), timeout);
      if (!groups.has(pid)) throw new Error(`The paste ended: ${said}`);
      return said;
    },
    interrupt() {
      process.kill(-pid, 'SIGINT');
      return ended;
    },
  };
}

/** `pitwall machines` on a hub's own machine. */
export function machinesOf(where: Launch) {
  async function run(...args: string[]) {
    const reply = await pitwall(['machines', ...args, '--json'], where);
    if (reply.status !== 0) throw new Error(reply.stderr);
    return reply.json;
  }
  return {
    list: async () => (await run()).machines,
    add: async (...args: string[]): Promise<Enrolment> => (await run('add', ...args)).enrolment,
    enrol: async (...args: string[]): Promise<Enrolment> => (await run('enrol', ...args)).enrolment,
  };
}
