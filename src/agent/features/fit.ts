import type { AgentContext, Feature } from './feature.ts';

export function fitting(_context: AgentContext): Feature {
  return { handlers: [] };
}
