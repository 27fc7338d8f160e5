import type { AgentContext } from '../../agent/features/feature.ts';
import { startFeatures } from '../../agent/features.ts';
import { directCaller, dispatchTo } from '../../agent/link/caller.ts';
import type { Fleet } from './fleet.ts';

/** The hub's own machine is a member like any other, but for the socket. Returns the way to stop. */
export function joinOwn(fleet: Fleet, context: AgentContext): () => Promise<void> {
  const { id } = context.agent.machine;
  fleet.ownConfig = { declared: context.config.declared, label: context.config.label };
  const features = startFeatures(context);
  const leave = fleet.join(id, { ...directCaller(features.dispatch), close: (): void => {} });
  const detach = features.attach(directCaller(dispatchTo(fleet.handlers, { id })));
  return async () => {
    detach();
    leave();
    await features.close();
  };
}
