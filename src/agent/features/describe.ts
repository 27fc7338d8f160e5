import type { EngineInfo } from '../../core/catalog.ts';
import { ADVERTISE, RECENT, SAMPLE } from '../../core/fleet/protocol.ts';
import { homePath } from '../../machine/home.ts';
import { EXAMINE } from '../../services/doctor/ask.ts';
import { dataFolderProblems } from '../../services/doctor/checks/data-folder.ts';
import type { Examination } from '../../services/doctor/examine.ts';
import { answer } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

/** Tells the hub what the machine has, what is wrong with it, and what its sensors read. */
export function describing({ agent }: AgentContext): Feature {
  let advertised: EngineInfo[] | null = null;
  async function advertise(): Promise<EngineInfo[]> {
    // A hub that has just restarted does not yet know of the job, whose engine must be left alone.
    advertised = (agent.isRunning() && advertised) || (await agent.engines());
    return advertised;
  }
  async function examine(isHostBusy: boolean): Promise<Examination> {
    const [found, ofFolder] = await Promise.all([agent.examine(isHostBusy), dataFolderProblems(homePath())]);
    return { ...found, problems: [...found.problems, ...ofFolder] };
  }
  return {
    handlers: [
      answer(ADVERTISE, advertise),
      answer(EXAMINE, ({ is_host_busy }) => examine(is_host_busy)),
      answer(RECENT, ({ most }) => {
        const { samples, ...pace } = agent.telemetry();
        return { ...pace, samples: samples.slice(-most) };
      }),
    ],
    attach: (hub): (() => void) => agent.onSample((sample) => hub.tell(SAMPLE, sample)),
  };
}
