import type { EngineInfo } from '../../core/catalog.ts';
import { ADVERTISE, SAMPLE } from '../../core/fleet/protocol.ts';
import { answer } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

/** Tells the hub what the machine has, and what its sensors read. */
export function describing({ agent }: AgentContext): Feature {
  let advertised: EngineInfo[] | null = null;
  async function advertise(): Promise<EngineInfo[]> {
    // A hub that has just restarted does not yet know of the job, whose engine must be left alone.
    advertised = (agent.isRunning() && advertised) || (await agent.engines());
    return advertised;
  }
  return {
    handlers: [answer(ADVERTISE, advertise)],
    attach: (hub): (() => void) => agent.onSample((sample) => hub.tell(SAMPLE, sample)),
  };
}
