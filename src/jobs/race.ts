import { formatCount } from '../core/format.ts';
import type { RaceSpec } from '../core/spec.ts';
import { throttled } from '../core/throttle.ts';
import { Measurement } from '../measure/measurement.ts';
import { recordOf } from '../measure/record.ts';
import { type Attempt, type AttemptOptions, attempt, type Outcome } from '../measure/timing/attempt.ts';
import { type Load, pace, WHOLE } from '../measure/timing/pace.ts';
import type { Prompt } from '../measure/workload/workload.ts';
import type { LanePlan, OpenLane } from './lane.ts';
import { type Point, pointsOf } from './points.ts';
import { addRepeat, requestFor, warmUp } from './sending.ts';

const SMOOTH_MS = 100;
/** An agent's text has a socket and a hub still to cross. */
const RELAYED_MS = 40;
/** Each redraw of a page takes a core from an engine that is using them all, and stalls the others. */
const SPARING_MS = 400;

/** Sends one request and relays its text as it comes. */
async function sendLive({ job, index, session, onOwnCpu }: OpenLane, point: Point, prompt: Prompt): Promise<Attempt> {
  const fresh = { text: '', reasoning: '' };
  const figures = { tokens: 0, tokens_exact: false, ttft_ms: null as number | null, tok_s: null as number | null };
  let announced = false;
  const relay = throttled(onOwnCpu ? SPARING_MS : job.part ? RELAYED_MS : SMOOTH_MS, () => {
    // Not until there is something to show, so that the last reply stays up meanwhile.
    if (!announced) job.emit({ type: 'request', lane: index });
    announced = true;
    job.emit({ type: 'text', lane: index, ...fresh, ...figures });
    fresh.text = '';
    fresh.reasoning = '';
  });

  const onChunk: AttemptOptions['onChunk'] = (chunk, ms): void => {
    fresh.text += chunk.text;
    fresh.reasoning += chunk.reasoning;
    figures.ttft_ms ??= ms;
    figures.tok_s = ms > figures.ttft_ms ? (1000 * figures.tokens) / (ms - figures.ttft_ms) : null;
    figures.tokens += 1;
    relay.soon();
  };
  const request = requestFor(job.spec, point, prompt);
  const options = { maxTokens: prompt.maxTokens, timeoutMs: job.spec.timeout_s * 1000, signal: job.signal, onChunk };
  const seen = await attempt((listener, stop) => session.generate(request, listener, stop), options);

  const { output_tokens, tpot_ms } = recordOf(seen, { index: 0, repeat: 0, origin: 0 }, prompt);
  if (output_tokens !== null) {
    Object.assign(figures, { tokens: output_tokens, tokens_exact: true, tok_s: tpot_ms && 1000 / tpot_ms });
  }
  relay.flush();
  return seen;
}

const oneByOne = (requests: number): Load => ({ streams: 1, requests, schedule: null, rampMs: 0, durationMs: null });

async function measure(spec: RaceSpec, lane: OpenLane, point: Point): Promise<Measurement> {
  const { session, report } = lane;
  const { signal } = lane.job;
  const detail = point.isl === null ? null : `${formatCount(point.isl)}-token prompt`;
  const workload = await lane.workloadFor(point);
  const stint = { lane, point, workload, detail };
  const measurement = new Measurement();
  await warmUp(stint, oneByOne(spec.warmup), measurement);
  if (measurement.cutShort) return measurement;
  await workload.prepare(spec.repeat);
  await lane.ready();

  let lastError: string | null = null;
  async function send(done: number): Promise<Outcome> {
    report('running', detail, { done, total: spec.repeat, unit: 'requests' });
    // If the engine has gone, the request that follows will say so and be counted.
    await session.forget?.(signal).catch(() => {});
    const prompt = workload.next();
    await lane.mark('open');
    const seen = await sendLive(lane, point, prompt);
    await lane.mark('close');
    // Each request is a repeat of its own, so what happens between them is not timed.
    const asked = { prompt: done, inputTokens: prompt.inputTokens, maxTokens: prompt.maxTokens };
    const requests = [{ attempt: seen, index: 0, asked, origin: seen.sentAt }];
    await addRepeat(stint, measurement, { requests, schedule: null, gaveUp: false });
    lastError = seen.outcome.status === 'failed' ? seen.outcome.error.message : null;
    return seen.outcome;
  }
  await pace(oneByOne(spec.repeat), WHOLE, { startAt: 0, signal, send });
  if (measurement.repeats.length < spec.repeat) measurement.cutShort = lastError;
  return measurement;
}

/** One stream at a time: a written prompt, or a generated one at each length, shortest first. */
export function planRace(spec: RaceSpec): LanePlan {
  return {
    points: pointsOf(spec),
    streams: 1,
    cold: true,
    // Its text is relayed as it comes, and one stream is no strain.
    threaded: false,
    search: null,
    measure: (lane: OpenLane, point: Point): Promise<Measurement> => measure(spec, lane, point),
  };
}
