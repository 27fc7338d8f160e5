// The memory and cores that this process may really use, which in a container are not the machine's.
import { readFileSync } from 'node:fs';
import { availableParallelism, freemem, totalmem } from 'node:os';
import { posix } from 'node:path';
import { readTool } from './supervisor.ts';

/** A file's text, or an empty string when there is none. */
type Read = (path: string) => string;

function readSystemFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** This process's control group and those above it, in version 2 or 1. Any of them may set a limit. */
function groupFolders(controller: string, read: Read): string[] {
  return read('/proc/self/cgroup')
    .split('\n')
    .flatMap((line) => {
      const [, controllers, path] = /^\d+:([^:]*):(.*)$/.exec(line) ?? [];
      if (path === undefined || (controllers && !controllers.split(',').includes(controller))) return [];
      const steps = path.split('/');
      return steps.map((_, depth) =>
        posix.join('/sys/fs/cgroup', controllers ? controller : '', ...steps.slice(0, depth + 1)),
      );
    });
}

/** Infinite when nothing limits it. */
export function containerMemory(read: Read): number {
  const room = groupFolders('memory', read).map((folder) => {
    const limit = Number.parseInt(read(`${folder}/memory.max`) || read(`${folder}/memory.limit_in_bytes`), 10);
    if (Number.isNaN(limit)) return Infinity;
    const used = Number(read(`${folder}/memory.current`) || read(`${folder}/memory.usage_in_bytes`));
    const stat = read(`${folder}/memory.stat`);
    const field = (name: string): number =>
      Number(
        (new RegExp(`^total_${name} (\\d+)`, 'm').exec(stat) ?? new RegExp(`^${name} (\\d+)`, 'm').exec(stat))?.[1] ??
          0,
      );
    // Usage counts the page cache, such as a model just written, which the kernel gives back on demand.
    return Math.max(0, limit - Math.max(0, used - field('active_file') - field('inactive_file')));
  });
  return Math.min(...room);
}

/** Cores' worth of CPU time, perhaps a fraction. Infinite when nothing limits it. */
export function containerCores(read: Read): number {
  const quotas = groupFolders('cpu', read).map((folder) => {
    const text =
      read(`${folder}/cpu.max`) || `${read(`${folder}/cpu.cfs_quota_us`)} ${read(`${folder}/cpu.cfs_period_us`)}`;
    const [quota = 0, period = 0] = text.split(/\s+/).map(Number);
    return quota > 0 && period > 0 ? quota / period : Infinity;
  });
  return Math.min(...quotas);
}

export async function availableMemory(): Promise<number> {
  if (process.platform !== 'darwin') return Math.min(freemem(), containerMemory(readSystemFile));
  // macOS keeps almost nothing free. This is the percentage that it could hand over.
  const percent = Number.parseInt((await readTool('/usr/sbin/sysctl', ['-n', 'kern.memorystatus_level'])) ?? '', 10);
  return percent > 0 ? (totalmem() * percent) / 100 : totalmem();
}

export function usableCores(): number {
  return Math.max(1, Math.floor(Math.min(availableParallelism(), containerCores(readSystemFile))));
}
