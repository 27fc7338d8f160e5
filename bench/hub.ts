import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../src/machine/paths.ts';
import { BIN, type Finding, run } from './support.ts';

const UP = ['--port', '0', '--no-open'];
const GIVE_UP_MS = 300_000;

/** Starts a hub, waits for its first lap, and then hands over the hub's sign-in link. */
async function afterFirstLap<T>(
  command: string,
  args: string[],
  work: (hub: ChildProcess, link: URL) => Promise<T>,
): Promise<T> {
  const hub = spawn(command, args, { cwd: packagePath() });
  const closed = once(hub, 'close');
  let output = '';
  for (const stream of [hub.stdout, hub.stderr]) stream.on('data', (bytes) => (output += bytes));
  try {
    const deadline = performance.now() + GIVE_UP_MS;
    while (!output.includes('First lap finished')) {
      if (output.includes('Error:') || hub.exitCode !== null || performance.now() > deadline) throw new Error(output);
      await sleep(100);
    }
    return await work(hub, new URL(output.match(/http:\S+signin\S+/)?.[0] ?? ''));
  } finally {
    hub.kill();
    await closed;
  }
}

export async function firstLap(): Promise<Finding[]> {
  const start = performance.now();
  const seconds = await afterFirstLap('npm', ['start', '--', ...UP], async () => (performance.now() - start) / 1000);
  return [
    {
      name: 'First lap, from npm start',
      measured: `${seconds.toFixed(1)} s`,
      target: 'at most 60 s',
      met: seconds <= 60,
    },
  ];
}

/** A hub that has done its first lap and served what the page asks for, then a minute of nothing. */
export function idleHub(): Promise<Finding[]> {
  return afterFirstLap(process.execPath, [BIN, ...UP], async (hub, link) => {
    const headers = { authorization: `Bearer ${link.searchParams.get('token')}` };
    for (const path of ['/', '/api/machines', '/api/runs']) await (await fetch(link.origin + path, { headers })).text();
    await sleep(60_000);
    const megabytes = (Number((await run('ps', ['-o', 'rss=', '-p', `${hub.pid}`])).stdout) * 1024) / 1e6;
    return [
      {
        name: 'Hub idle for a minute',
        measured: `${megabytes.toFixed(0)} MB resident`,
        target: 'under 150 MB',
        met: megabytes < 150,
      },
    ];
  });
}
