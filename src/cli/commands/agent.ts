import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { createAgent } from '../../agent/agent.ts';
import { startFeatures } from '../../agent/features.ts';
import { dial } from '../../agent/link/dial.ts';
import { messageOf } from '../../core/errors.ts';
import { PROTOCOL } from '../../core/fleet/protocol.ts';
import { homePath } from '../../machine/home.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { agentSetup } from '../agent-setup.ts';
import { interruption } from '../interrupt.ts';
import { collect } from '../options.ts';
import { type TelemetryOptions, telemetryOptions } from '../telemetry-options.ts';
import { note } from '../terminal.ts';

interface Options extends TelemetryOptions {
  hub: string;
  token: string;
  name?: string;
  engine?: string[];
  config?: string;
}

async function run(options: Options): Promise<void> {
  const { config, options: agentOptions } = await agentSetup(options);
  const agent = await createAgent(agentOptions);
  const features = startFeatures({ agent, config, folder: join(homePath(), 'agent') });
  const presence = { version: pitwallVersion(), machine: agent.machine, declared: config.declared };
  const hello = { ...presence, protocol: PROTOCOL, token: options.token, name: options.name ?? config.name };
  const signal = interruption();
  while (!signal.aborted) {
    await dial(options.hub, hello, features, ({ name }) => note(`Joined as ${name}.`), signal).catch((error) =>
      note(messageOf(error)),
    );
    await sleep(500);
  }
  await features.close();
  await agent.close();
}

export function define(command: Command): void {
  command
    .option('--hub <url>', "the hub's address")
    .option('--token <token>', 'an agent token')
    .option('--name <name>', 'what the hub calls this machine')
    .option('--engine <address>', 'offer the engine at this address too; may be repeated', collect)
    .option('--config <file>', "the agent's own settings");
  telemetryOptions(command).action(run);
}
