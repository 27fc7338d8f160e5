import { DEFAULT_PROMPT } from '../core/defaults.ts';
import { formatCount } from '../core/format.ts';
import type { RaceSpec } from '../core/spec.ts';
import { throttled } from '../core/throttle.ts';
import type { Attempt } from '../measure/attempt.ts';
import { closedLoop, cutShortBy } from '../measure/load.ts';
import { type Measurement, measurementOf, recordOf } from '../measure/record.ts';
import type { LanePlan, OpenLane } from './lane.ts';
import type { Point } from './result.ts';
import { type Send, warmUp } from './warm-up.ts';

const SMOOTH_MS = 100;
/** Each redraw of a page takes a core from an engine that is using them all, and stalls the others. */
const SPARING_MS = 400;

/** Sends one request and relays its text as it comes. */
async function sendLive({ job, index, onOwnCpu }: OpenLane, send: Send): Promise<Attempt> {
  const fresh = { text: '', reasoning: '' };
  const figures = { tokens: 0, tokens_exact: false, ttft_ms: null as number | null, tok_s: null as number | null };
  let announced = false;
  const relay = throttled(onOwnCpu ? SPARING_MS : SMOOTH_MS, () => {
    // Not until there is something to show, so that the last reply stays up meanwhile.
    if (!announced) job.emit({ type: 'request', lane: index });
    announced = true;
    job.emit({ type: 'text', lane: index, ...fresh, ...figures });
    fresh.text = '';
    fresh.reasoning = '';
  });

  const attempt = await send((chunk, ms) => {
    fresh.text += chunk.text;
    fresh.reasoning += chunk.reasoning;
    figures.ttft_ms ??= ms;
    figures.tok_s = ms > figures.ttft_ms ? (1000 * figures.tokens) / (ms - figures.ttft_ms) : null;
    figures.tokens += 1;
    relay.soon();
  });

  const { output_tokens, tpot_ms } = recordOf(attempt, { index: 0, repeat: 0, origin: 0 });
  if (output_tokens !== null) {
    Object.assign(figures, { tokens: output_tokens, tokens_exact: true, tok_s: tpot_ms && 1000 / tpot_ms });
  }
  relay.flush();
  return attempt;
}

async function measure(spec: RaceSpec, lane: OpenLane, point: Point): Promise<Measurement> {
  const { session, report } = lane;
  const { signal } = lane.job;
  const length = point.isl === null ? null : `${formatCount(point.isl)}-token prompt`;
  const send = await warmUp(lane, point, spec.warmup, length);
  const attempts = await closedLoop({
    concurrency: 1,
    requests: spec.repeat,
    signal,
    async send(done: number): Promise<Attempt> {
      report('running', length, { done, total: spec.repeat, unit: 'requests' });
      // If the engine has gone, the request that follows will say so and be counted.
      await session.forget?.(signal).catch(() => {});
      return sendLive(lane, send);
    },
  });
  // Each request is a repeat of its own, so what happens between them is not timed.
  const repeats = attempts.map((attempt) => [attempt]);
  return { ...(await measurementOf(repeats, session, signal)), cutShort: cutShortBy(attempts, spec.repeat) };
}

/** One stream at a time: a written prompt, or a generated one at each length, shortest first. */
export function planRace(spec: RaceSpec): LanePlan {
  const inputs =
    spec.isl.length > 0
      ? spec.isl.toSorted((a, b) => a - b).map((isl) => ({ isl, prompt: null }))
      : [{ isl: null, prompt: spec.prompt ?? DEFAULT_PROMPT }];
  return {
    points: inputs.map((input) => ({ ...input, osl: spec.max_tokens, concurrency: 1 })),
    cold: true,
    measure: (lane: OpenLane, point: Point): Promise<Measurement> => measure(spec, lane, point),
  };
}
