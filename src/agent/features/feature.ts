import type { Agent } from '../agent.ts';
import type { AgentConfig } from '../config.ts';
import type { Caller, Handler } from '../link/caller.ts';

export interface AgentContext {
  agent: Agent;
  config: AgentConfig;
  /** This agent's own, for what must outlive it. */
  folder: string;
}

/** One thing that an agent does for a hub. It outlives any one link. */
export interface Feature {
  handlers: Handler[];
  /** Called each time a hub has welcomed the agent. Returns what to do when that link ends. */
  attach?(hub: Caller): () => void;
  close?(): Promise<void>;
}
