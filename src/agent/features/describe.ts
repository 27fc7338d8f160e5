import { ADVERTISE, SAMPLE } from '../../core/fleet/protocol.ts';
import { answer } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

/** Tells the hub what the machine has, and what its sensors read. */
export function describing({ agent }: AgentContext): Feature {
  return {
    handlers: [answer(ADVERTISE, () => agent.engines())],
    attach: (hub): (() => void) => agent.onSample((sample) => hub.tell(SAMPLE, sample)),
  };
}
