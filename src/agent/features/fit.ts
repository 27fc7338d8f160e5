import { PitwallError } from '../../core/errors.ts';
import { READ_BANDWIDTH, READ_FREE_MEMORY, READ_MODEL } from '../../core/fleet/fit.ts';
import { advertOf } from '../../core/fleet/match.ts';
import { oneLine } from '../../core/text.ts';
import { freeMemory } from '../../machine/free-memory.ts';
import type { FoundModel } from '../../services/fit/fit.ts';
import type { Agent } from '../agent.ts';
import { answer } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

/** What is read is named by this machine's own advert, so nothing that the hub sends becomes a path or an address. */
async function readModel(agent: Agent, engine: string, model: string, signal: AbortSignal): Promise<FoundModel> {
  if (agent.isRunning()) throw new PitwallError('busy', 'A job is running, which reading a model would disturb.');
  const holder = (await agent.engines()).find(({ address }) => address === engine);
  const advert = holder && advertOf(holder, model);
  if (!holder || !advert) {
    throw new PitwallError('unknown_model', `No engine at ${oneLine(engine, 100)} has "${oneLine(model, 100)}".`);
  }
  const { findModel } = await import('../../services/fit/find-model.ts');
  const search = { engine: holder.address, keys: agent.keys, allowPaths: false, signal };
  return findModel(advert.name, { ...search, listEngines: async () => [holder] });
}

/** Reads what only this machine can, for `fit` and preflight. The hub does the arithmetic. */
export function fitting({ agent }: AgentContext): Feature {
  return {
    handlers: [
      answer(READ_MODEL, ({ engine, model }, { signal }) => readModel(agent, engine, model, signal)),
      answer(READ_BANDWIDTH, async ({ probe }) => {
        const { systemBandwidth } = await import('../../machine/bandwidth/bandwidth.ts');
        return systemBandwidth(agent.machine, probe && !agent.isRunning());
      }),
      answer(READ_FREE_MEMORY, freeMemory),
    ],
  };
}
