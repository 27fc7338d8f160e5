// What telemetry costs: the CPU time of a process that does nothing else, with all its children.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { packagePath } from '../src/machine/paths.ts';
import { fakeNvidiaSmi, RTX_4090 } from '../test/support/fake-nvidia.ts';
import { statOf } from './process-tree.ts';
import type { Bench, Finding } from './support.ts';

const SETTLE_MS = 3000;
const MEASURE_MS = 60_000;

const built = (file: string): string => JSON.stringify(pathToFileURL(packagePath('dist', file)));

/** Prints a character for each sample: whether every GPU was read. */
const PROGRAM = `
import { describeMachine } from ${built('machine/machine.js')};
import { startSampler } from ${built('machine/telemetry/sampler.js')};
const sampler = startSampler(await describeMachine(), { intervalMs: 1000, keep: 120 });
sampler.subscribe(({ gpus }) => process.stdout.write(gpus.some((gpu) => gpu.util_pct === null) ? '-' : '+'));
process.stdin.resume();`;

/** By the scheduler's nanoseconds, since the hundredths in `stat` are too coarse for this. */
function cpuMs(pid: number): number {
  let ms = (statOf(pid)?.reapedCpuSeconds ?? 0) * 1000;
  for (const thread of readdirSync(`/proc/${pid}/task`)) {
    const read = (file: string): string => readFileSync(`/proc/${pid}/task/${thread}/${file}`, 'utf8');
    ms += Number.parseInt(read('schedstat'), 10) / 1e6;
  }
  const children = readdirSync('/proc')
    .map(Number)
    .filter((other) => other > 0 && statOf(other)?.parent === pid);
  return children.reduce((sum, child) => sum + cpuMs(child), ms);
}

async function cost(name: string, PATH = process.env.PATH): Promise<Finding> {
  const child = spawn(process.execPath, ['--input-type=module', '-e', PROGRAM], {
    env: { ...process.env, PATH },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  try {
    let marks = '';
    child.stdout.on('data', (bytes) => (marks += bytes));
    await once(child.stdout, 'data', { signal: AbortSignal.timeout(30_000) });
    await sleep(SETTLE_MS);
    marks = '';
    const [before, start] = [cpuMs(child.pid as number), performance.now()];
    await sleep(MEASURE_MS);
    const percent = (100 * (cpuMs(child.pid as number) - before)) / (performance.now() - start);
    const whole = marks.replaceAll('-', '').length;
    return {
      name,
      measured: `${percent.toFixed(2)}% of a core, for ${marks.length} samples, ${whole} with every GPU read`,
      target: 'under 1%',
      met: percent < 1 && marks.length > (0.8 * MEASURE_MS) / 1000,
    };
  } finally {
    child.kill();
  }
}

export const sampling: Bench = async (folder) => {
  if (process.platform !== 'linux') return [{ name: 'Sampling', measured: 'needs Linux', target: '', met: true }];
  const { PATH } = fakeNvidiaSmi(folder, { gpus: Array(8).fill(RTX_4090) });
  return Promise.all([cost('Sampling this machine'), cost('Sampling 8 GPUs, from a stand-in for nvidia-smi', PATH)]);
};
