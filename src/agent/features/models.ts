import type { AgentContext, Feature } from './feature.ts';

export function keepingModels(_context: AgentContext): Feature {
  return { handlers: [] };
}
