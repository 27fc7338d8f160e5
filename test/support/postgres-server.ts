// A real PostgreSQL server in a folder of its own, on a free loopback port. It needs no test runner, so bench/ can use it.
import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from '../../src/machine/server/ports.ts';

/** Easy to search any output for. */
export const PASSWORD = 'hunter2-of-the-tests';

/** PostgreSQL will not run as root. */
function owner() {
  if (process.getuid?.() !== 0) return null;
  const idOf = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

/** The rows of one statement, on a connection of its own. */
export async function query(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url).on('error', () => {});
  await client.connect();
  return client
    .query(text, values)
    .then((answer) => [answer].flat().at(-1)?.rows ?? [])
    .finally(() => client.end());
}

export interface ServerOptions {
  /** Over the defaults, which trade safety in a power cut for speed. */
  settings?: Record<string, string>;
  /** The port of the server that this one is to be a streaming replica of. */
  replicaOf?: number;
}

/** `program` is the path of `postgres`, as `findPart` gives it. */
export async function startServer(program: string, { settings, replicaOf }: ServerOptions = {}) {
  const [folder, port, user] = [mkdtempSync(join(tmpdir(), 'pitwall-pg-')), await freePort(), owner()];
  const [data, bin] = [join(folder, 'data'), dirname(realpathSync(program))];
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, PGPASSWORD: PASSWORD, LC_ALL: 'C' } };
  const tool = async (name: string, ...args: string[]) =>
    (await promisify(execFile)(join(bin, name), args, { ...options, maxBuffer: 2 ** 28 })).stdout;
  /** A private file of the server's. */
  function give(name: string, text: string) {
    writeFileSync(join(folder, name), text, { mode: 0o600 });
    if (user) chownSync(join(folder, name), user.uid, user.gid);
    return join(folder, name);
  }
  if (user) chownSync(folder, user.uid, user.gid);
  const common = ['-D', data, '-U', 'pitwall', '--no-sync'];
  if (replicaOf) await tool('pg_basebackup', ...common, '-h', '127.0.0.1', '-p', `${replicaOf}`, '-R', '-c', 'fast');
  else {
    // Sorts as most real databases do, and not by bytes. ICU needs no locale installed.
    const hasIcu = (await tool('initdb', '--help')).includes('--icu-locale');
    const locale = hasIcu ? ['--locale-provider=icu', '--icu-locale=en-US'] : [];
    await tool('initdb', ...common, '-E', 'UTF8', '-A', 'scram-sha-256', '--pwfile', give('word', PASSWORD), ...locale);
  }

  const url = `postgres://pitwall:${PASSWORD}@127.0.0.1:${port}/postgres`;
  let child: ChildProcess | undefined;
  let log = '';
  const isRunning = () => child?.exitCode === null && child.signalCode === null;

  async function start(more: Record<string, string> = {}) {
    const place = { listen_addresses: '127.0.0.1', port, unix_socket_directories: folder };
    const quick = { fsync: 'off', full_page_writes: 'off', max_connections: 200, shared_buffers: '64MB' };
    const args = Object.entries({ ...place, ...quick, ...settings, ...more }).map(([name, is]) => `--${name}=${is}`);
    child = spawn(join(bin, 'postgres'), ['-D', data, ...args], { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    child.stderr?.on('data', (text) => {
      log = (log + text).slice(-100_000);
    });
    while (!(await query(url, 'select 1').catch(() => null))) {
      if (!isRunning()) throw new Error(`PostgreSQL did not start: ${log}`);
      await sleep(25);
    }
  }

  /** `immediate` is a crash, from which the next start recovers. */
  async function stop(mode: 'fast' | 'immediate' = 'fast') {
    if (child && isRunning() && child.kill(mode === 'fast' ? 'SIGINT' : 'SIGQUIT')) await once(child, 'exit');
  }

  const kill = () => void child?.kill('SIGQUIT');
  process.once('exit', kill);
  async function remove() {
    process.off('exit', kill);
    await stop('immediate');
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }

  await start();
  return { url, port, folder, start, stop, remove, tool, give, log: () => log };
}

export type PostgresServer = Awaited<ReturnType<typeof startServer>>;
