// What an engine's process on this machine shows of itself. Whatever cannot be read, as of another user's, is null.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readTool } from '../../../machine/supervisor.ts';

/** What started it, which decides how it is given a variable. */
export type Launcher =
  { kind: 'systemd'; unit: string; isUser: boolean } | { kind: 'agent' | 'container' | 'shell' | 'macos' | 'windows' };

/** Set for an Ollama that an agent starts, since a doctor in another process cannot ask the agent. */
export const BY_AGENT = 'PITWALL_BY_AGENT';

/** Where the facts come from, so that a test can stand in for any system. */
export interface System {
  platform: string;
  proc: string;
  tool(command: string, args: string[]): Promise<string | null>;
}

export const THIS_SYSTEM: System = { platform: process.platform, proc: '/proc', tool: readTool };

export const procFile = ({ proc }: System, pid: number, name: string): Promise<string | null> =>
  readFile(join(proc, `${pid}`, name), 'utf8').catch(() => null);

export async function launcherOf(pid: number, system: System): Promise<Launcher> {
  if (system.platform !== 'linux')
    return { kind: system.platform === 'darwin' ? 'macos' : system.platform === 'win32' ? 'windows' : 'shell' };
  const [groups, own] = await Promise.all([procFile(system, pid, 'cgroup'), procFile(system, process.pid, 'cgroup')]);
  // A container that holds Pitwall too is, from inside, only a shell.
  if (groups !== own && /docker|libpod|containerd|kubepods/.test(groups ?? '')) return { kind: 'container' };
  const unit = /\/(\w[\w.@-]*)\.service$/m.exec(groups ?? '')?.[1];
  return unit?.includes('ollama')
    ? { kind: 'systemd', unit, isUser: /\/user@\d+\.service\//.test(groups ?? '') }
    : { kind: 'shell' };
}

/** The only way to a system service's variables without root. A file of them may hold anything. */
async function unitVariables(unit: string, system: System): Promise<string[] | null> {
  const shown = await system.tool('systemctl', [
    'show',
    `${unit}.service`,
    '-p',
    'Environment,EnvironmentFiles,LoadState',
  ]);
  if (!shown || !/^LoadState=loaded$/m.test(shown) || /^EnvironmentFiles=./m.test(shown)) return null;
  return (
    (/^Environment=(.*)$/m.exec(shown)?.[1] ?? '')
      .match(/"(\\.|[^"\\])*"|\S+/g)
      ?.map((one) => one.replace(/^"(.*)"$/, '$1')) ?? []
  );
}

async function assignmentsOf(pid: number, launcher: Launcher, system: System): Promise<string[] | null> {
  if (launcher.kind === 'windows') return null;
  if (launcher.kind === 'macos') {
    const words = (await system.tool('ps', ['-E', '-ww', '-o', 'command=', '-p', `${pid}`]))?.trim().split(' ') ?? [];
    // Of another user's process, ps gives the arguments alone.
    return words.some((word) => /^(PATH|HOME)=/.test(word)) ? words : null;
  }
  const environment = await procFile(system, pid, 'environ');
  if (environment) return environment.split('\0');
  return launcher.kind === 'systemd' && !launcher.isUser ? unitVariables(launcher.unit, system) : null;
}

/** Only the `wanted` ones leave here, since the others may be secrets. */
export async function variablesOf(
  pid: number,
  wanted: readonly string[],
  launcher: Launcher,
  system: System,
): Promise<Record<string, string> | null> {
  const assignments = await assignmentsOf(pid, launcher, system);
  const found = assignments?.flatMap((assignment) => {
    const name = wanted.find((one) => assignment.startsWith(`${one}=`));
    return name ? [[name, assignment.slice(name.length + 1).replace(/^[\s"']+|[\s"']+$/g, '')]] : [];
  });
  return found ? Object.fromEntries(found) : null;
}

/** The value that follows the last of these options, and '' for one that has none. */
export function optionOf(commandLine: string, ...names: string[]): string | undefined {
  const words = commandLine.split(/ +/).flatMap((word) => /^(--[\w-]+)=(.*)$/.exec(word)?.slice(1) ?? [word]);
  const at = words.findLastIndex((word) => names.includes(word.replaceAll('_', '-')));
  return at < 0 ? undefined : (words[at + 1] ?? '').replace(/^--?[a-z].*/i, '');
}
