// A fleet's targets. The hub, every agent and every job are the shipped program, in processes of their own on this
// machine. The engines and the page's end of the event stream are played by this process, so they share one clock.
import { totalmem } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveMessage, RunDetail } from '../src/core/api.ts';
import { START_DEADLINE } from '../src/core/defaults.ts';
import { stampsIn, startEngines } from './fleet/engines.ts';
import { type BenchHub, Processes } from './fleet/processes.ts';
import { ProcessTree } from './process-tree.ts';
import { type Bench, type Finding, whole } from './support.ts';

const AGENTS = 100;
const LANES = 20;
const TOKENS_PER_SECOND = 100;
const TOKENS = 1000;
const RACES = 3;
const NEEDED_BYTES = 8 * 2 ** 30;
const IDLE_MS = 60_000;

const megabytes = (tree: ProcessTree): number => tree.sample().residentBytes / 1e6;
const unable = (name: string, why: string): Finding[] => [{ name, measured: why, target: '', met: true }];

function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;
}

async function finished(hub: BenchHub, id: string, ended: Set<string>): Promise<void> {
  while (!ended.has(id)) await sleep(100);
  const { results } = await hub.api<RunDetail>(`/api/runs/${id}`);
  const failed = results.find(({ status }) => status !== 'ok');
  if (failed || results.length !== LANES) throw new Error(`A lane did not finish: ${failed?.error}`);
}

async function raceFleet(processes: Processes): Promise<Finding[]> {
  const engines = await startEngines(LANES, TOKENS_PER_SECOND);
  try {
    const hub = await processes.startHub();
    const names = Array.from({ length: AGENTS }, (_, index) => `agent-${index}`);
    const lanes = engines.urls.map((engine, index) => ({ machine: names[index], engine, model: 'paced' }));
    await processes.startAgents(hub, names, (index) => (index < LANES ? ['--engine', `${engines.urls[index]}`] : []));

    const delays: number[] = [];
    const ended = new Set<string>();
    await hub.follow<LiveMessage>('/api/live', (message, at) => {
      if (message.type === 'ended') ended.add(message.run.id);
      if (message.type === 'text') delays.push(...stampsIn(message.text).map((sentAt) => at - sentAt));
    });
    await hub.follow('/api/telemetry/live', () => {});
    await hub.api('/api/machines');

    const spreads: number[] = [];
    for (let race = 0; race < RACES; race++) {
      const spec = {
        kind: 'race',
        lanes,
        max_tokens: TOKENS,
        repeat: 1,
        warmup: 0,
        start_deadline_s: START_DEADLINE.most,
      };
      await finished(hub, (await hub.api<RunDetail>('/api/runs', spec)).run.id, ended);
      const starts = engines.takeStarts(TOKENS);
      if (starts.length !== LANES) throw new Error(`${starts.length} requests were timed, of ${LANES}.`);
      spreads.push(Math.max(...starts) - Math.min(...starts));
    }
    const { machines } = await hub.api<{ machines: { online: boolean }[] }>('/api/machines?probe=false');
    const online = machines.filter((one) => one.online).length;
    const [p95, peak, sent] = [quantile(delays, 0.95), hub.peakBytes() / 1e6, RACES * LANES * TOKENS];
    const drops = processes.drops();
    return [
      {
        name: 'Agents that stayed connected',
        measured: `${online}, with ${drops} links dropped`,
        target: `${AGENTS}`,
        met: online === AGENTS && drops === 0,
      },
      {
        name: `First to last start of ${LANES} lanes`,
        measured: `${spreads.map((ms) => ms.toFixed(1)).join(', ')} ms`,
        target: 'within 50 ms',
        met: Math.max(...spreads) <= 50,
      },
      {
        name: "Token, from its engine to the page's stream",
        measured: `${whole(p95)} ms at p95, ${whole(quantile(delays, 0.5))} at the median; ${whole(delays.length)} of ${whole(sent)} came`,
        target: 'within 100 ms at p95',
        met: p95 <= 100 && delays.length === sent,
      },
      { name: 'Hub, at its peak', measured: `${whole(peak)} MB resident`, target: 'under 300 MB', met: peak < 300 },
    ];
  } finally {
    engines.close();
  }
}

/** With telemetry on, and with whatever tools it keeps running. Then it is frozen, for the hub to notice. */
async function idle(processes: Processes): Promise<Finding[]> {
  const hub = await processes.startHub();
  const dialling = await processes.startAgent(hub, 'dialling', []);
  const dialled = await processes.startDialled(hub, 'dialled');
  await hub.api('/api/machines');
  await hub.api('/api/doctor');
  const watched = Object.entries({ dialling, dialled }).map(([name, agent]) => {
    const tree = new ProcessTree(agent.pid as number);
    return { name, tree, before: tree.sample().cpuSeconds };
  });
  await sleep(IDLE_MS);
  const findings = watched.map(({ name, tree, before }) => {
    const [percent, resident] = [(1e5 * (tree.sample().cpuSeconds - before)) / IDLE_MS, megabytes(tree)];
    return {
      name: `Agent idle for a minute, ${name}`,
      measured: `${whole(resident)} MB resident, ${percent.toFixed(2)}% of a core`,
      target: 'under 90 MB and 1%',
      met: resident < 90 && percent < 1,
    };
  });

  let leftAt = Number.NaN;
  await hub.follow<{ type: string }>('/api/telemetry/live', ({ type }, at) => {
    if (type === 'left') leftAt = at;
  });
  const frozenAt = performance.now();
  dialling.kill('SIGSTOP');
  while (Number.isNaN(leftAt) && performance.now() - frozenAt < IDLE_MS) await sleep(100);
  const seconds = (leftAt - frozenAt) / 1000;
  const measured = `${seconds.toFixed(1)} s`;
  return [...findings, { name: 'Silent agent noticed', measured, target: 'within 15 s', met: seconds <= 15 }];
}

function withProcesses(name: string, work: (processes: Processes) => Promise<Finding[]>): Bench {
  return async (folder) => {
    if (process.platform !== 'linux') return unable(name, 'needs Linux');
    const processes = new Processes(folder);
    try {
      return await work(processes);
    } finally {
      await processes.end();
    }
  };
}

export const fleet = withProcesses('Fleet', async (processes) =>
  totalmem() < NEEDED_BYTES ? unable('Fleet', 'needs 8 GiB of memory') : raceFleet(processes),
);

export const idleAgent = withProcesses('Idle agent', idle);
