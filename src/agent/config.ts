// What only a machine's owner may say: it is read on that machine, and no hub can change it.
import type { Declared } from '../core/fleet/member.ts';
import type { Sampling } from '../machine/telemetry/sampler.ts';

export interface AgentConfig {
  name: string | null;
  label: string | null;
  hub: string | null;
  /** Where it listens, if it does. */
  host: string | null;
  port: number | null;
  /** Addresses of engines beyond those on their usual ports. */
  engines: string[];
  /** Null turns telemetry off; undefined leaves it to the command line. */
  sampling: Sampling | null | undefined;
  declared: Declared | null;
  /** For the user: keys without effect, and the like. */
  remarks: string[];
}

export function readAgentConfig(_path: string | undefined): AgentConfig {
  const none = { name: null, label: null, hub: null, host: null, port: null, declared: null };
  return { ...none, engines: [], sampling: undefined, remarks: [] };
}
