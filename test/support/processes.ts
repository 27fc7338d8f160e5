import { readdirSync, readFileSync } from 'node:fs';

/** The live processes that were started with this data folder, and so by one test. Linux only. */
export function processesOf(home: string) {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`PITWALL_HOME=${home}`);
      return isOurs ? [{ pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8') }] : [];
    } catch {
      return [];
    }
  });
}
