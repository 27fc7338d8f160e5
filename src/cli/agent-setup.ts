// What `agent` and `up` both make of their flags and the machine's file. A flag wins.
import type { AgentOptions } from '../agent/agent.ts';
import { type AgentConfig, readAgentConfig } from '../agent/config.ts';
import { oneLine } from '../core/text.ts';
import { engineAddress } from '../services/lanes/lanes.ts';
import { keysFor } from './options/job.ts';
import { samplingOf, type TelemetryOptions } from './options/telemetry.ts';
import { note } from './terminal.ts';

export interface AgentFlags extends TelemetryOptions {
  config?: string;
  engine?: string[];
}

function agentOptionsOf(flags: AgentFlags, config: AgentConfig): AgentOptions {
  const { enabled, intervalMs, keep } = config.sampler;
  const isAsked = (flags.telemetryInterval ?? flags.telemetrySamples) !== undefined;
  const telemetry = {
    telemetry: flags.telemetry !== false && (isAsked || enabled !== false),
    telemetryInterval: flags.telemetryInterval ?? intervalMs,
    telemetrySamples: flags.telemetrySamples ?? keep,
  };
  const flagged = (flags.engine ?? []).map(engineAddress);
  const keys = config.engines.flatMap(({ address, key }) => (key === null ? [] : [[address, key]]));
  return {
    sampling: samplingOf(telemetry, enabled ? {} : process.env),
    engines: [...new Set([...flagged, ...config.engines.map(({ address }) => address)])],
    // OPENAI_API_KEY is for the engines that flags name, unless the file gives one a key of its own.
    keys: { ...keysFor(flagged), ...Object.fromEntries(keys) },
    control: { engines: config.engines, oneAtATime: config.oneAtATime, comfyui: config.comfyui, onNote: note },
  };
}

/** Prints the file's remarks. */
export async function agentSetup(flags: AgentFlags): Promise<{ config: AgentConfig; options: AgentOptions }> {
  const config = await readAgentConfig(flags.config);
  for (const remark of config.remarks) note(oneLine(remark, 2000));
  return { config, options: agentOptionsOf(flags, config) };
}
