// A hub and its agents as processes, each with a data folder of its own.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { BIN } from '../support.ts';

const GIVE_UP_MS = 120_000;

export interface BenchHub {
  url: string;
  agentToken: string;
  /** By POST when it has a body. */
  api<T>(path: string, body?: object): Promise<T>;
  /** Reads an event stream, as a page does, until the hub ends. `at` is when a message's last byte was read. */
  follow<T>(path: string, listener: (message: T, at: number) => void): Promise<void>;
  /** The most that it has had resident, by the kernel's count. */
  peakBytes(): number;
}

interface Started {
  child: ChildProcess;
  closed: Promise<unknown>;
  output: { stdout: string; stderr: string };
}

async function said({ child, output }: Started, isSaid: (output: Started['output']) => boolean): Promise<void> {
  for (const deadline = performance.now() + GIVE_UP_MS; !isSaid(output); await sleep(20)) {
    if (child.exitCode !== null || performance.now() > deadline) throw new Error(output.stderr || 'It did not start.');
  }
}

const hasPrinted = ({ stdout }: Started['output']): boolean => stdout.endsWith('}\n');

export class Processes {
  readonly #folder: string;
  readonly #started: Started[] = [];

  constructor(folder: string) {
    this.#folder = folder;
  }

  async startHub(): Promise<BenchHub> {
    const { child, output } = await this.#start('hub', ['up', '--port', '0', '--no-open', '--no-agent']);
    const { url, sign_in_url: link } = JSON.parse(output.stdout);
    const headers = { authorization: `Bearer ${new URL(link).searchParams.get('token')}` };
    async function api<T>(path: string, body?: object): Promise<T> {
      const post = {
        method: 'POST',
        body: JSON.stringify(body),
        headers: { ...headers, 'content-type': 'application/json' },
      };
      const response = await fetch(url + path, body ? post : { headers });
      if (!response.ok) throw new Error(await response.text());
      return response.json() as Promise<T>;
    }
    return {
      url,
      agentToken: (await api<{ token: string }>('/api/tokens', { role: 'agent' })).token,
      api,
      async follow(path, listener): Promise<void> {
        const [response] = await once(get(url + path, { headers }), 'response');
        const parser = createParser({ onEvent: ({ data }): void => listener(JSON.parse(data), performance.now()) });
        response.setEncoding('utf8').on('error', () => {});
        response.on('data', (text: string) => parser.feed(text));
      },
      peakBytes: (): number =>
        1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))?.[1]),
    };
  }

  async startAgent(hub: BenchHub, name: string, args: string[]): Promise<ChildProcess> {
    return (await this.#start(name, ['agent', '--hub', hub.url, '--name', name, ...args], hub.agentToken)).child;
  }

  /**
   * As many at a time as there are cores, each up to its first list of engines. That takes a third of a second, so a
   * hundred at once on two cores would miss their beats.
   */
  async startAgents(hub: BenchHub, names: readonly string[], argsOf: (index: number) => string[]): Promise<void> {
    const waiting = names.entries();
    const starter = async (): Promise<void> => {
      for (const [index, name] of waiting) {
        await this.startAgent(hub, name, argsOf(index));
        await hub.api(`/api/machines/${name}/engines`);
      }
    };
    await Promise.all(Array.from({ length: availableParallelism() }, starter));
  }

  /** One that only listens, once the hub has dialled it. */
  async startDialled(hub: BenchHub, name: string): Promise<ChildProcess> {
    const agent = await this.#start(name, ['agent', '--port', '0'], hub.agentToken);
    await hub.api('/api/machines', { name, address: JSON.parse(agent.output.stdout).url });
    await said(agent, ({ stderr }) => stderr.includes('Joined'));
    return agent.child;
  }

  /** How many agents have lost their link at some time. */
  drops(): number {
    return this.#started.filter(({ output }) => /Joined.*keeps trying/s.test(output.stderr)).length;
  }

  async end(): Promise<void> {
    for (const { child } of this.#started) child.kill('SIGKILL');
    await Promise.all(this.#started.map(({ closed }) => closed));
  }

  async #start(name: string, args: string[], token?: string): Promise<Started> {
    const env = {
      ...process.env,
      PITWALL_HOME: join(this.#folder, name),
      PITWALL_TOKEN: token,
      PITWALL_TELEMETRY: '1',
    };
    const child = spawn(process.execPath, [BIN, ...args, '--json'], { env, stdio: ['ignore', 'pipe', 'pipe'] });
    const started = { child, closed: once(child, 'close'), output: { stdout: '', stderr: '' } };
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream].on('data', (bytes) => (started.output[stream] += bytes));
    this.#started.push(started);
    await said(started, hasPrinted);
    return started;
  }
}
