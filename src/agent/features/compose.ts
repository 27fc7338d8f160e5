import { PitwallError } from '../../core/errors.ts';
import type { JobEvent } from '../../core/events.ts';
import { COMPOSE, MOST_COMPOSED, STOP_COMPOSING } from '../../core/fleet/compose.ts';
import { type Lane, parseSpec } from '../../core/spec.ts';
import { runIsolated } from '../../jobs/isolate.ts';
import type { Agent } from '../agent.ts';
import { answer } from '../link/caller.ts';
import type { AgentContext, Feature } from './feature.ts';

const REQUEST =
  'Invent one task for a language model, on an unexpected subject, that would take it several pages to answer. ' +
  'Put it in two or three sentences, as an instruction. Reply with the instruction alone.';

/** A model that thinks first needs most of them. */
const TOKENS = 1024;
const TIMEOUT_S = 120;

const interrupted = (): PitwallError => new PitwallError('busy', 'A run has begun. Ask again once it has ended.');

/** It is a race of one request whose figures no one keeps, so every engine can do it. */
async function compose(agent: Agent, lane: Lane, signal: AbortSignal): Promise<string> {
  if (lane.model.startsWith('shape:')) {
    throw new PitwallError('usage', 'A shape has random weights and writes only noise. Choose a trained model.');
  }
  const once = { repeat: 1, warmup: 0, temperature: 1, max_tokens: TOKENS, timeout_s: TIMEOUT_S };
  const spec = parseSpec({ kind: 'race', lanes: [lane], prompt: REQUEST, ...once });
  await agent.admit(spec);
  if (agent.isRunning()) throw interrupted();
  const written = { text: '', error: null as string | null };
  const emit = (event: JobEvent): void => {
    if (event.type === 'text') written.text += event.text;
    if (event.type === 'result') written.error = event.result.error;
  };
  const order = { run_id: 'compose', date: new Date().toISOString().slice(0, 10), spec };
  await runIsolated(order, { machine: agent.machine, keys: agent.keys }, emit, signal);
  if (signal.aborted) throw interrupted();
  if (written.error !== null) throw new PitwallError('engine', written.error);
  // A server with no reasoning parser leaves the thoughts in the text.
  const prompt = written.text.replace(/^\s*<think>.*?(<\/think>|$)/s, '').trim();
  if (prompt === '') throw new PitwallError('engine', 'The model gave no answer. Ask again, or choose a sample.');
  return prompt.slice(0, MOST_COMPOSED);
}

/** Has a model write a prompt. It gives way to a run, so it does not count as a job. */
export function composing({ agent }: AgentContext): Feature {
  let current: { stop: AbortController; ended: Promise<string> } | null = null;

  async function halt(): Promise<null> {
    current?.stop.abort();
    await current?.ended.catch(() => {});
    return null;
  }

  return {
    handlers: [
      answer(COMPOSE, async (lane, { signal }) => {
        if (current) throw new PitwallError('busy', 'The model is still writing the last prompt. Wait for it.');
        const stop = new AbortController();
        current = { stop, ended: compose(agent, lane, AbortSignal.any([signal, stop.signal])) };
        try {
          return { prompt: await current.ended };
        } finally {
          current = null;
        }
      }),
      answer(STOP_COMPOSING, halt),
    ],
    close: async (): Promise<void> => void (await halt()),
  };
}
