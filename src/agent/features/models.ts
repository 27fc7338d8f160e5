import { DELETE_MODEL, FETCH_MODEL, type ModelChange, type ModelStep, PAUSE_MODELS } from '../../core/fleet/models.ts';
import { type Answering, answer } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

const REPORT_MS = 200;

interface Underway {
  stop: AbortController;
  isStoppable: boolean;
  ended: Promise<unknown>;
}

/** Fetches and deletes models, but never during a run. The hub keeps the queue, and asks again after one. */
export function keepingModels({ agent }: AgentContext): Feature {
  const underway = new Set<Underway>();

  async function change(
    how: 'fetchOn' | 'deleteOn',
    order: ModelChange,
    { signal, progress }: Answering<ModelStep>,
  ): Promise<{ done: boolean }> {
    if (agent.isRunning()) return { done: false };
    const stop = new AbortController();
    let last = { detail: '', at: 0 };
    function report(step: ModelStep, stoppable: boolean): void {
      work.isStoppable = stoppable;
      const at = performance.now();
      if (step.detail === last.detail && at - last.at < REPORT_MS) return;
      last = { detail: step.detail, at };
      progress(step);
    }
    const changing = { signal: AbortSignal.any([signal, stop.signal]), report };
    const ended = import('../models/change.ts').then((changes) => changes[how](agent, order, changing));
    const work: Underway = { stop, isStoppable: true, ended };
    underway.add(work);
    try {
      await agent.controls.using(order.engine, ended);
      return { done: true };
    } catch (error) {
      if (stop.signal.aborted) return { done: false };
      throw error;
    } finally {
      underway.delete(work);
    }
  }

  async function halt(works: Underway[]): Promise<null> {
    for (const { stop } of works) stop.abort();
    await Promise.allSettled([...underway].map(({ ended }) => ended));
    return null;
  }

  return {
    handlers: [
      answer(FETCH_MODEL, (order, answering) => change('fetchOn', order, answering)),
      answer(DELETE_MODEL, (order, answering) => change('deleteOn', order, answering)),
      answer(PAUSE_MODELS, () => halt([...underway].filter(({ isStoppable }) => isStoppable))),
    ],
    close: async (): Promise<void> => void (await halt([...underway])),
  };
}
