// Sweeps across three agents, with the hub or an agent killed at a random moment of each. The engines count what
// they served, so what is stored is checked against a record that Pitwall does not keep.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RunExport } from '../src/core/api.ts';
import type { MemberView } from '../src/core/fleet/member.ts';
import { audit, type Damage } from './kills/audit.ts';
import { type NumberingEngine, startNumberingEngine } from './kills/engine.ts';
import { BIN, type Finding, pitwall, whole } from './support.ts';

const KILLS = 20;
const NAMES = ['first', 'second', 'third'];
const SWEEP = { kind: 'sweep', isl: 16, osl: 8, concurrency: [1, 2, 3, 4, 5], requests: 6, warmup: 0 };
const LONGEST_DOWN_MS = 1500;
const GIVE_UP_MS = 180_000;

async function until<T>(what: string, check: () => Promise<T | false> | T | false): Promise<T> {
  for (const end = performance.now() + GIVE_UP_MS; performance.now() < end; await sleep(100)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** A hub or an agent, which can be killed and started again on the same data folder. */
class Daemon {
  readonly home: string;
  #child: ChildProcess | null = null;

  constructor(home: string) {
    this.home = home;
  }

  /** Returns what it prints once it is up. */
  async start<Printed>(args: string[]): Promise<Printed> {
    const env = { ...process.env, PITWALL_HOME: this.home };
    const child = spawn(process.execPath, [BIN, ...args, '--json'], { env });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) child[name].on('data', (bytes) => (output[name] += bytes));
    this.#child = child;
    await until(`pitwall ${args[0]}`, () => output.stdout.endsWith('}\n') || child.exitCode !== null);
    if (child.exitCode !== null) throw new Error(output.stderr);
    return JSON.parse(output.stdout);
  }

  async kill(): Promise<void> {
    if (this.#child?.kill('SIGKILL')) await once(this.#child, 'exit');
  }

  get undelivered(): number {
    const agents = join(this.home, 'agents');
    const paths = existsSync(agents) ? readdirSync(agents, { recursive: true, encoding: 'utf8' }) : [];
    return paths.filter((path) => /outbox.*\.json$/.test(path)).length;
  }
}

/** The same address and sign-in serve after each restart. */
function clientOf(signInUrl: string): <Reply>(path: string, body?: object) => Promise<Reply> {
  const { origin, searchParams } = new URL(signInUrl);
  const headers = { authorization: `Bearer ${searchParams.get('token')}`, 'content-type': 'application/json' };
  return async <Reply>(path: string, body?: object): Promise<Reply> => {
    const reply = await fetch(origin + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
    if (!reply.ok) throw new Error(await reply.text());
    return (await reply.json()) as Reply;
  };
}

function findingsOf(damages: readonly Damage[], hubKills: number): Finding[] {
  const total = (name: keyof Damage): number => damages.reduce((sum, damage) => sum + damage[name], 0);
  const none = (name: string, count: number): Finding => ({
    name,
    measured: `${count}`,
    target: '0',
    met: count === 0,
  });
  const measured = `${whole(total('kept'))} results kept, ${whole(total('failed'))} cut short and stored as failed`;
  return [
    { name: `${KILLS} random kills, ${hubKills} of the hub`, measured, target: '', met: true },
    none('Results lost in them', total('lost')),
    none('Results or requests doubled in them', total('doubled')),
  ];
}

export async function kills(folder: string): Promise<Finding[]> {
  const hub = new Daemon(folder);
  const agents = NAMES.map((name) => new Daemon(join(folder, name)));
  const engines = await Promise.all(NAMES.map(() => startNumberingEngine()));
  const urlOf = (lane: number): string => (engines[lane] as NumberingEngine).url;
  const startHub = (port: string): Promise<{ url: string; sign_in_url: string }> =>
    hub.start(['up', '--port', port, '--no-open', '--no-agent', '--no-first-lap']);
  try {
    const { url, sign_in_url } = await startHub('0');
    const api = clientOf(sign_in_url);
    const { token } = await pitwall<{ token: string }>('token', 'create', '--role', 'agent');
    const joining = ['agent', '--hub', url, '--token', token];
    const startAgent = async (lane: number): Promise<unknown> =>
      agents[lane]?.start([...joining, '--name', NAMES[lane] as string, '--engine', urlOf(lane)]);
    await Promise.all(NAMES.map((_, lane) => startAgent(lane)));
    const lanes = NAMES.map((machine, lane) => ({ machine, engine: urlOf(lane), model: 'numbering' }));

    async function settled(id: string): Promise<RunExport | false> {
      const { machines } = await api<{ machines: MemberView[] }>('/api/machines?probe=false');
      if (machines.some(({ online, busy }) => !online || busy) || agents.some((one) => one.undelivered > 0))
        return false;
      const exported = await api<RunExport>(`/api/runs/${id}/export`);
      return exported.run.status !== 'running' && exported;
    }

    /** `victim` is a lane, or -1 for the hub. */
    async function sweep(kill?: { victim: number; afterMs: number }): Promise<Damage> {
      for (const engine of engines) engine.served.length = 0;
      const { run } = await api<RunExport>('/api/runs', { ...SWEEP, lanes });
      if (kill) {
        await sleep(kill.afterMs);
        await (agents[kill.victim] ?? hub).kill();
        await sleep(randomInt(LONGEST_DOWN_MS));
        await (kill.victim < 0 ? startHub(new URL(url).port) : startAgent(kill.victim));
      }
      const exported = await until(`run ${run.id} to end`, () => settled(run.id));
      const served = engines.map((engine) => engine.served);
      return audit(exported, { ...SWEEP, served, killedLane: kill && kill.victim >= 0 ? kill.victim : null });
    }

    // The first is slow, with all that each process has yet to load. The second says how long one takes.
    await sweep();
    const began = performance.now();
    await sweep();
    const lengthMs = Math.round(performance.now() - began);
    const victims = Array.from({ length: KILLS }, () => (randomInt(2) === 0 ? -1 : randomInt(NAMES.length)));
    const damages: Damage[] = [];
    for (const victim of victims) {
      const afterMs = randomInt(lengthMs);
      const damage = await sweep({ victim, afterMs });
      console.error(`  Killed ${NAMES[victim] ?? 'the hub'} after ${afterMs} ms: ${JSON.stringify(damage)}`);
      damages.push(damage);
    }
    return findingsOf(damages, victims.filter((victim) => victim < 0).length);
  } finally {
    await Promise.all([hub, ...agents].map((daemon) => daemon.kill()));
    for (const engine of engines) engine.close();
  }
}
