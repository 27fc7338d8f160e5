import { CANCEL_CONTROL, CHECK_CONTROL, CONTROL, IS_HOST_TIMED, SETTLE_CONTROL } from '../../core/fleet/control.ts';
import { answer, type Caller } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

const ANSWER_MS = 5000;

/** Starts, stops, warms and resets the engines of the agent's own file. */
export function controlling({ agent: { controls } }: AgentContext): Feature {
  let linked: Caller | null = null;
  controls.isNeighbourTimed = async (): Promise<boolean> =>
    (await linked?.call(IS_HOST_TIMED, null, { signal: AbortSignal.timeout(ANSWER_MS) }).catch(() => false)) === true;
  return {
    handlers: [
      answer(CHECK_CONTROL, ({ engine }) => controls.check(engine).then(() => null)),
      // Its signal is ignored, since that also aborts when the link is lost.
      answer(CONTROL, (order, { progress }) => controls.act(order, progress)),
      answer(CANCEL_CONTROL, ({ id }) => {
        controls.cancel(id);
        return null;
      }),
      answer(SETTLE_CONTROL, () => controls.settled().then(() => null)),
    ],
    attach(hub): () => void {
      linked = hub;
      return (): void => {
        if (linked === hub) linked = null;
      };
    },
  };
}
