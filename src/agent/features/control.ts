import type { AgentContext, Feature } from './feature.ts';

export function controlling(_context: AgentContext): Feature {
  return { handlers: [] };
}
