// Whether the times mean what their names say.
import { formatCount, formatMs, plural } from '../../core/format.ts';
import { relativeMargin, sum, summarize } from '../../core/stats.ts';
import { WIDE } from '../../core/verdicts/standings.ts';
import type { Tally } from '../measurement.ts';
import { type Evidence, meanOf } from './evidence.ts';

/** Timers and schedulers alone can move a whole reply by this much. */
const JITTER_MS = 100;

const NOISE = 'Something else was probably using the machine: close it, or measure more with --repeat.';

const tpotsOf = (records: Tally[]): number[] => records.flatMap((record) => record.tpot_ms ?? []);

function noisyRequests(ok: Tally[], { concurrency, rate }: Evidence): string | null {
  // Streams that share an engine differ by nature, as each one's prompt holds up the others.
  if (concurrency !== 1 || rate !== null) return null;
  const tpots = tpotsOf(ok);
  const tpot = summarize(tpots);
  // Two requests give a wide interval however steady they were.
  if (tpot === null || tpots.length < 3 || tpot.std * (meanOf(ok, 'output_tokens') ?? 0) < JITTER_MS) return null;
  const margin = relativeMargin({ ...tpot, count: tpots.length }) ?? 0;
  if (margin <= WIDE) return null;
  return `Speed varied so much between requests that its mean is known only to ±${Math.round(100 * margin)}%. ${NOISE}`;
}

function noisyRepeats(ok: Tally[], { measurement, rate }: Evidence): string | null {
  // At a rate each repeat has its own bursts, and a repeat of one request is judged as a request.
  const repeats = rate === null ? measurement.repeats.filter(({ requests }) => requests.length > 1) : [];
  const tpots = repeats.flatMap(({ requests }) => summarize(tpotsOf(requests))?.median ?? []);
  const [fastest, slowest] = [Math.min(...tpots), Math.max(...tpots)];
  const isWide =
    slowest > (1 + WIDE) * fastest && (slowest - fastest) * (meanOf(ok, 'output_tokens') ?? 0) >= JITTER_MS;
  if (tpots.length < 2 || !isWide) return null;
  return `The fastest repeat gave each user ${Math.round(100 * (slowest / fastest - 1))}% more than the slowest. ${NOISE}`;
}

export function noisy(ok: Tally[], evidence: Evidence): string | null {
  return noisyRequests(ok, evidence) ?? noisyRepeats(ok, evidence);
}

export function bundledTokens(ok: Tally[]): string | null {
  // A few tokens may share a read by chance, or have no text of their own.
  const bundled = ok
    .filter((record) => (record.output_tokens ?? 0) >= (record.tpot_ms === null ? 8 : 16))
    .map((record) => record.bundle)
    .filter(({ tokens, share }) => tokens >= 4 && share > 0.05);
  if (bundled.length < 0.5 * ok.length) return null;
  const size = formatCount(summarize(bundled.map(({ tokens }) => tokens))?.median);
  return (
    `Tokens arrived about ${size} at a time, so TTFT reads late and the speed per user reads high or is left out. ` +
    'A proxy is buffering the stream, or the engine sends it in batches: turn that off, or ask for longer replies.'
  );
}

export function hiddenReasoning(ok: Tally[]): string | null {
  const hidden = sum(ok.map((record) => record.hidden_tokens));
  if (hidden === 0) return null;
  return (
    `The model reasoned for about ${formatCount(hidden / ok.length)} tokens a reply that the server did not stream, ` +
    'so that time is in TTFT. Turn reasoning off, or have the server stream it.'
  );
}

export function modelReloaded(ok: Tally[]): string | null {
  const loads = Float64Array.from(ok.flatMap((record) => record.engine_load_ms ?? [])).sort();
  const [least = 0, most = 0] = [loads[0], loads.at(-1)];
  // Ollama reports a fraction of a second even for a model that is in memory.
  if (most < Math.min(2500, Math.max(1000, 10 * least))) return null;
  return (
    `The engine spent ${formatMs(most)} getting the model ready during a measured request, and that is in TTFT. ` +
    'Another client probably had it unloaded, or asked for another context: run this again by itself.'
  );
}

export function connectionsDropped(ok: Tally[]): string | null {
  // A connection that was closing anyway costs only a moment.
  const lost = ok.flatMap(({ lost_ms, ttft_ms }) =>
    lost_ms > Math.max(JITTER_MS, 0.1 * (ttft_ms ?? 0)) ? lost_ms : [],
  );
  if (lost.length === 0) return null;
  return (
    `The server closed the connection of ${plural(lost.length, 'request')} without answering, which cost about ` +
    `${formatMs(summarize(lost)?.median)} each. They were sent again, and TTFT counts only from then. See its log, ` +
    'and the keep-alive settings of any proxy.'
  );
}
