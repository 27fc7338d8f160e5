// An agent's life: its folder, its link to a hub, and its end.
import { once } from 'node:events';
import { PitwallError } from '../core/errors.ts';
import type { Presence, Welcome } from '../core/fleet/protocol.ts';
import type { Machine } from '../core/machine.ts';
import { ensureFolder, homePath } from '../machine/home.ts';
import { describeMachine } from '../machine/machine.ts';
import { pitwallVersion } from '../machine/paths.ts';
import { verifiedAgent } from '../machine/tls/trust.ts';
import { type AgentOptions, createAgent } from './agent.ts';
import type { AgentConfig } from './config.ts';
import { startFeatures } from './features.ts';
import { Attendance, isFinal } from './link/attendance.ts';
import { dial, keepDialling } from './link/dial.ts';
import { Enrolment, tokenHashOf, type Wanted } from './link/enrolment.ts';
import { chooseFolder } from './link/enrolment-file.ts';
import { lockFolder } from './link/folder-lock.ts';
import { visit } from './link/visit.ts';

export interface Service {
  wanted: Wanted;
  config: AgentConfig;
  options: AgentOptions;
  signal: AbortSignal;
  onWelcome(welcome: Welcome, hub: string | null): void;
  /** For each failure that it will try again after. */
  onTrouble(error: unknown): void;
}

const presenceOf = (machine: Machine, { declared, label }: AgentConfig): Presence => ({
  version: pitwallVersion(),
  machine,
  declared,
  label,
});

function hubOf({ hub, trust }: Enrolment): string {
  if (hub === null) {
    throw new PitwallError('usage', "Give --hub with the hub's address, or --port for the hub to dial this machine.");
  }
  // An address that could never be used is refused before anything is kept.
  verifiedAgent(hub, trust);
  return hub;
}

function running(name: string | null, pid: number): PitwallError {
  const which = name === null ? 'An agent' : `An agent with the name "${name}"`;
  const remedy = 'Stop it, or start this one under another --name.';
  return new PitwallError('busy', `${which} is already running from this data folder, as process ${pid}. ${remedy}`);
}

/** `otherwise` is for when another process holds the folder. */
async function withFolder<T>(
  wanted: Wanted,
  work: (enrolment: Enrolment) => Promise<T>,
  otherwise?: (enrolment: Enrolment) => Promise<T>,
): Promise<T> {
  const folder = chooseFolder(homePath(), wanted.name, tokenHashOf(wanted.token));
  const before = new Enrolment(folder, wanted);
  const release = await lockFolder(ensureFolder(folder));
  if (typeof release !== 'function') {
    if (otherwise && before.offer().credential !== null) return otherwise(before);
    throw running(before.name, release.pid);
  }
  try {
    return await work(new Enrolment(folder, wanted));
  } finally {
    release();
  }
}

/** Trades the token for a credential, and leaves. An agent that is running keeps the one that it has. */
export async function enrolOnly({ wanted, config, signal }: Service): Promise<Welcome & { hub: string }> {
  const presence = presenceOf(await describeMachine(), config);
  async function enrol(enrolment: Enrolment): Promise<Welcome & { hub: string }> {
    const hub = hubOf(enrolment);
    enrolment.prepare();
    const welcome = await visit(hub, enrolment, presence, signal).catch((error: unknown) => {
      if (isFinal(error)) enrolment.refused();
      throw error;
    });
    enrolment.welcomed(welcome);
    return { ...welcome, hub };
  }
  return withFolder(wanted, enrol, async (held) => {
    const hub = hubOf(held);
    return { ...(await visit(hub, new Enrolment(held.folder, { ...wanted, token: null }), presence, signal)), hub };
  });
}

/** Until `signal` aborts. Throws when the hub refuses it for good. */
export function serveHub({ wanted, config, options, signal, onWelcome, onTrouble }: Service): Promise<void> {
  return withFolder(wanted, async (enrolment) => {
    const hub = hubOf(enrolment);
    enrolment.prepare();
    const agent = await createAgent(options);
    const features = startFeatures({ agent, config, folder: enrolment.folder });
    const attendance = new Attendance({
      enrolment,
      features,
      presence: async (): Promise<Presence> => presenceOf(agent.machine, config),
      onWelcome: (welcome): void => onWelcome(welcome, hub),
    });
    const ending = new AbortController();
    try {
      const open = (): ReturnType<typeof dial> => dial(hub, enrolment.trust, ending.signal);
      const dialling = keepDialling(open, attendance, onTrouble, ending.signal);
      if (!signal.aborted) await Promise.race([once(signal, 'abort'), dialling]);
    } finally {
      ending.abort();
      // While the link is up, so that a job's last results are delivered.
      await features.close();
      attendance.peer?.close('The agent was stopped.');
      await agent.close();
    }
  });
}
