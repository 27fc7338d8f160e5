import { existsSync } from 'node:fs';
import type { EngineInfo } from '../core/catalog.ts';
import { BUILTIN } from '../core/defaults.ts';
import { PitwallError } from '../core/errors.ts';
import type { Machine, Problem } from '../core/machine.ts';
import { secretsIn } from '../core/secrets.ts';
import type { Lane, Spec } from '../core/spec.ts';
import type { Rig } from '../core/telemetry/rig.ts';
import type { RecentTelemetry, Sample } from '../core/telemetry/samples.ts';
import { isRepoName } from '../engines/huggingface/reference.ts';
import { runIsolated } from '../jobs/isolate.ts';
import type { Emit, Order } from '../jobs/job.ts';
import { metered } from '../jobs/metering/metered.ts';
import { describeMachine } from '../machine/machine.ts';
import { type Sampling, startSampler } from '../machine/telemetry/sampler.ts';
import { type Examination, examine } from '../services/doctor/examine.ts';
import { listEngines } from '../services/engines.ts';

/** A machine that runs jobs. It has no store: what the user has said of it comes from the hub with each job. */
export interface Agent {
  /** As it was detected when the agent started. */
  machine: Machine;
  /** API keys by engine address. None leaves this machine but for its own engine. */
  keys: Record<string, string>;
  engines(): Promise<EngineInfo[]>;
  isRunning(): boolean;
  /** Looks at the hardware afresh, unless a job is running. The machine is as detected, with no overrides. */
  examine(): Promise<Examination>;
  /** Its latest samples, with GPUs in the detected order. */
  telemetry(): RecentTelemetry['machines'][number];
  /** Returns the way to stop. */
  onSample(listener: (sample: Sample) => void): () => void;
  /** Refuses a spec that names an engine, a model or a path that this agent did not advertise. */
  admit(spec: Spec): Promise<void>;
  run(order: Order, rig: Rig, emit: Emit, signal: AbortSignal): Promise<void>;
  /** Whether a page is open. A browser that draws it is then no stranger to a run. */
  setWatched(watched: boolean): void;
  close(): Promise<void>;
}

export interface AgentOptions {
  /** Null turns telemetry off. */
  sampling: Sampling | null;
  /** Addresses of engines beyond those on their usual ports. */
  engines: string[];
  keys: Record<string, string>;
}

function checkLane({ engine, model }: Lane, engines: readonly EngineInfo[]): void {
  const info = engines.find(({ address }) => address === engine);
  if (!info) {
    throw new PitwallError(
      'usage',
      `This machine has no engine at ${engine}. Start it, and add it with \`pitwall up --engine\`.`,
    );
  }
  if (info.problem) throw new PitwallError('usage', info.problem);
  // To a server a model is only a name, which it checks itself. To the built-in engine it may be a path.
  if (engine === BUILTIN && !model.startsWith('hf:') && !info.models.some(({ name }) => name === model)) {
    throw new PitwallError(
      'usage',
      `The built-in engine does not offer "${model}". Choose a shape or hf:owner/repo; race a file with \`pitwall race --model\`.`,
    );
  }
}

/** Files and secrets are for someone at this machine's terminal to name. */
function checkFields(spec: Spec): void {
  const refuse = (problem: string, option: string): never => {
    throw new PitwallError('usage', `${problem} Run \`pitwall ${spec.kind} ${option}\` in a terminal.`);
  };
  if (spec.kind === 'sweep' && spec.dataset !== null) {
    refuse('A job from the hub cannot name a file, so it takes no dataset.', '--dataset FILE');
  }
  // A relative path can look like a repository.
  if (spec.tokenizer !== null && (!isRepoName(spec.tokenizer.replace(/^hf:/i, '')) || existsSync(spec.tokenizer))) {
    refuse('A job from the hub names its tokenizer as owner/repo, never as a path.', '--tokenizer PATH');
  }
  if (spec.header_names.length > 0) refuse('A job from the hub cannot carry headers.', '--header');
  if (secretsIn(spec.extra_body).length > 0) {
    refuse('A job from the hub is stored as it was sent, so its extra_body cannot hold a secret.', '--extra-body');
  }
}

export async function createAgent({ sampling, engines, keys }: AgentOptions): Promise<Agent> {
  const machine = await describeMachine();
  let examined: Examination | undefined;
  const sampler = sampling && startSampler(machine, sampling);
  let isWatched = false;
  let isRunning = false;
  return {
    machine,
    keys,
    engines: (): Promise<EngineInfo[]> => listEngines(engines, keys),
    isRunning: (): boolean => isRunning,
    async examine(): ReturnType<Agent['examine']> {
      // The vendors' tools take a core, and some of them a lock in the driver.
      const found = (isRunning && examined) || (await examine(engines, keys, isRunning));
      examined = found;
      const isNew = ({ code }: Problem): boolean => !found.problems.some((known) => known.code === code);
      return { ...found, problems: [...found.problems, ...(sampler?.problems().filter(isNew) ?? [])] };
    },
    telemetry: (): ReturnType<Agent['telemetry']> => ({
      machine_id: machine.id,
      interval_ms: sampler?.intervalMs ?? null,
      keep: sampler?.keep ?? 0,
      samples: sampler?.recent() ?? [],
    }),
    onSample: (listener): (() => void) => sampler?.subscribe(listener) ?? ((): void => {}),
    async admit(spec: Spec): Promise<void> {
      checkFields(spec);
      const available = await listEngines(engines, keys);
      for (const lane of spec.lanes) checkLane(lane, available);
    },
    async run(order, rig, emit, signal): Promise<void> {
      isRunning = true;
      try {
        const workbench = { machine: rig.machine, rig, isMetered: sampler !== null, keys };
        const instruments = sampler && { rig, sampler, isWatched: (): boolean => isWatched };
        await metered(instruments, order.spec.lanes, emit, (inner) => runIsolated(order, workbench, inner, signal));
      } finally {
        isRunning = false;
      }
    },
    setWatched: (watched): void => {
      isWatched = watched;
    },
    close: async (): Promise<void> => sampler?.stop(),
  };
}
