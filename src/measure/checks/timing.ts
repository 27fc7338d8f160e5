// Whether the times mean what their names say.
import { formatCount } from '../../core/format.ts';
import type { RequestRecord } from '../../core/result.ts';
import { WIDE } from '../../core/standings.ts';
import { relativeMargin, sum, summarize } from '../../core/stats.ts';
import { bundleOf } from '../bundle.ts';
import { type Evidence, meanOf } from './evidence.ts';

/** The most requests that were between their first and last token at one time. */
function peakStreams(ok: RequestRecord[]): number {
  const edges = ok.flatMap(({ repeat, start_ms, ttft_ms, e2el_ms }) => [
    { repeat, at: start_ms + (ttft_ms ?? 0), step: 1 },
    { repeat, at: start_ms + (e2el_ms ?? 0), step: -1 },
  ]);
  edges.sort((a, b) => a.repeat - b.repeat || a.at - b.at || b.step - a.step);
  let open = 0;
  let peak = 0;
  for (const { step } of edges) {
    open += step;
    peak = Math.max(peak, open);
  }
  return peak;
}

const QUEUE_REMEDIES: Record<string, string> = {
  ollama: 'Restart Ollama with a higher OLLAMA_NUM_PARALLEL, which is 1 by default.',
  'llama.cpp': 'Restart llama-server with more slots (--parallel).',
  vllm: "Raise vLLM's --max-num-seqs, or give it more memory for its KV cache.",
};

export function queued(ok: RequestRecord[], { concurrency, facts }: Evidence): string | null {
  if (facts.kind === 'builtin') return null;
  const firstWave = ok.filter((record) => record.repeat === 0 && record.index < concurrency);
  const peak = peakStreams(ok);
  // Short replies can miss each other by chance. It is a queue when, of requests sent together, one
  // had not started until well after another had finished.
  const quickest = firstWave.reduce(
    (least, { e2el_ms }) => Math.min(least, e2el_ms ?? least),
    Number.POSITIVE_INFINITY,
  );
  const earliest = firstWave.reduce(
    (least, { ttft_ms }) => Math.min(least, ttft_ms ?? least),
    Number.POSITIVE_INFINITY,
  );
  const waited = firstWave.some(({ ttft_ms }) => (ttft_ms ?? 0) > Math.max(quickest, 1.5 * earliest, earliest + 100));
  if (peak >= firstWave.length || !waited) return null;
  return (
    `The engine streamed at most ${peak} of the ${firstWave.length} requests sent together, so waiting in its queue ` +
    `is counted in TTFT. ${QUEUE_REMEDIES[facts.framework ?? ''] ?? "Raise the engine's limit on parallel requests."}`
  );
}

/** Timers and schedulers alone can move a whole reply by this much. */
const JITTER_MS = 100;

export function noisy(ok: RequestRecord[], { concurrency }: Evidence): string | null {
  // Streams that share an engine differ by nature, as each one's prompt holds up the others.
  if (concurrency > 1) return null;
  const tpots = ok.flatMap((record) => record.tpot_ms ?? []);
  const tpot = summarize(tpots);
  // Two requests give a wide interval however steady they were.
  if (tpot === null || tpots.length < 3 || tpot.std * (meanOf(ok, 'output_tokens') ?? 0) < JITTER_MS) return null;
  const margin = relativeMargin({ ...tpot, count: tpots.length }) ?? 0;
  if (margin <= WIDE) return null;
  return (
    `Speed varied so much between requests that its mean is known only to ±${Math.round(100 * margin)}%. Something ` +
    'else was probably using the machine: close it, or measure more with --repeat.'
  );
}

export function bundledTokens(ok: RequestRecord[]): string | null {
  // A few tokens may share a read by chance, or have no text of their own.
  const bundled = ok
    .filter((record) => (record.output_tokens ?? 0) >= 16)
    .map((record) => bundleOf(record.itl_ms, (record.output_tokens ?? 0) - record.hidden_tokens))
    .filter(({ tokens, share }) => tokens >= 4 && share > 0.05);
  if (bundled.length < 0.5 * ok.length) return null;
  const size = formatCount(summarize(bundled.map(({ tokens }) => tokens))?.median);
  return (
    `Tokens arrived about ${size} at a time, so TTFT reads late and the speed per user reads high or is left out. ` +
    'A proxy is buffering the stream, or the engine sends it in batches: turn that off, or ask for longer replies.'
  );
}

export function hiddenReasoning(ok: RequestRecord[]): string | null {
  const hidden = sum(ok.map((record) => record.hidden_tokens));
  if (hidden === 0) return null;
  return (
    `The model reasoned for about ${formatCount(hidden / ok.length)} tokens a reply that the server did not stream, ` +
    'so that time is in TTFT. Turn reasoning off, or have the server stream it.'
  );
}
