import type { Spec } from '../core/spec.ts';
import type { GenerateRequest } from '../engines/engine.ts';
import { type Attempt, type AttemptOptions, attempt } from '../measure/attempt.ts';
import { closedLoop, timedOut } from '../measure/load.ts';
import { randomPrompt, taggedPrompt } from '../measure/prompts.ts';
import type { OpenLane } from './lane.ts';
import type { Point } from './result.ts';

export type Send = (onChunk?: AttemptOptions['onChunk']) => Promise<Attempt>;

function requestFor(spec: Spec, point: Point, words: number): GenerateRequest {
  return {
    prompt: point.prompt === null ? randomPrompt(words) : taggedPrompt(point.prompt),
    api: spec.api,
    maxTokens: point.osl,
    // A written prompt's answer is there to be read, and past its end a model only rambles.
    forceLength: point.prompt === null,
    temperature: spec.temperature,
    seed: spec.seed,
  };
}

/** Sizes a point's prompts and sends its warm-ups. Returns the way to send one measured request. */
export async function warmUp(lane: OpenLane, point: Point, requests: number, detail: string | null): Promise<Send> {
  const { job, session, sizer, report } = lane;
  const { spec, signal } = job;
  const sendWords = (words: number, onChunk?: AttemptOptions['onChunk']): Promise<Attempt> =>
    attempt(session, requestFor(spec, point, words), { timeoutMs: spec.timeout_s * 1000, signal, onChunk });
  const progress = (done: number): void =>
    report('warming', detail, requests > 0 ? { done, total: requests, unit: 'requests' } : undefined);

  progress(0);
  if (point.isl !== null) await sizer.calibrate(session, spec.api, point.isl, signal);
  const attempts = await closedLoop({
    concurrency: point.concurrency,
    requests,
    signal,
    async send(): Promise<Attempt> {
      const words = sizer.wordsFor(point.isl ?? 0);
      const sent = await sendWords(words);
      if (point.isl !== null && sent.outcome.status === 'ok') sizer.observe(words, sent.outcome.completion.inputTokens);
      return sent;
    },
    onSettled: progress,
  });

  // Other failures are quick, so they are left for the measured requests to show and count.
  const first = attempts[0]?.outcome;
  if (first?.status === 'failed' && attempts.every(timedOut)) throw first.error;

  const words = sizer.wordsFor(point.isl ?? 0);
  return (onChunk) => sendWords(words, onChunk);
}
