import type { AgentContext, Feature } from './feature.ts';

export function running(_context: AgentContext): Feature {
  return { handlers: [] };
}
