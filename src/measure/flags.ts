// Reasons to doubt a result. Each message gives the symptom, the likely cause and the remedy.
import { formatCount, plural } from '../core/format.ts';
import type { Flag, RequestRecord } from '../core/result.ts';
import { WIDE } from '../core/standings.ts';
import { relativeMargin, sum, summarize } from '../core/stats.ts';
import type { SessionFacts } from '../engines/engine.ts';

export interface Evidence {
  records: RequestRecord[];
  facts: SessionFacts;
  /** Null for a written prompt, which is then in `prompt`. */
  isl: number | null;
  prompt: string | null;
  osl: number;
  concurrency: number;
}

/** Returns a message when its flag applies. `ok` holds the successful requests, and is never empty. */
type Check = (ok: RequestRecord[], evidence: Evidence) => string | null;

/** Below this share of what was asked for, a length is clearly short. */
const CLEARLY_FEWER = 0.9;

function meanOf(records: RequestRecord[], key: 'input_tokens' | 'output_tokens' | 'cached_tokens'): number | null {
  return summarize(records.flatMap((record) => record[key] ?? []))?.mean ?? null;
}

/** The commonest error, which is likelier than the first to be the cause. */
function commonError(records: RequestRecord[]): string | null {
  const counts = new Map<string, number>();
  for (const { error } of records) if (error) counts.set(error, (counts.get(error) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? null;
}

function failures(_: RequestRecord[], { records }: Evidence): string | null {
  const failed = records.filter((record) => record.status === 'failed');
  if (failed.length === 0) return null;
  // The first is named too, since an engine that dies gives its reason once and then only refuses.
  const errors = new Set([failed[0]?.error, commonError(failed)]);
  return `${failed.length} of ${plural(records.length, 'request')} failed, and the figures leave them out. ${[...errors].join(' ')}`;
}

function shortOutput(ok: RequestRecord[], { osl, prompt }: Evidence): string | null {
  const mean = meanOf(ok, 'output_tokens');
  if (mean === null || mean >= CLEARLY_FEWER * osl) return null;
  const why =
    prompt === null
      ? 'The model ended early and the engine did not force the length: try another --api, or fewer tokens.'
      : 'The model ended early: ask for a longer answer, or lower --max-tokens.';
  return `Replies averaged ${formatCount(mean)} of the ${formatCount(osl)} tokens asked for, and the figures are for that shorter work. ${why}`;
}

function promptTruncated(ok: RequestRecord[], { isl, prompt }: Evidence): string | null {
  const mean = meanOf(ok, 'input_tokens');
  // A written prompt has at least a token for each word, and no context is so small as to cut a short one.
  const words = prompt?.match(/\S+/g)?.length ?? 0;
  const sent = isl ?? (words >= 256 ? words : 0);
  if (mean === null || mean >= CLEARLY_FEWER * sent - 2) return null;
  return (
    `The engine read ${formatCount(mean)} tokens of a prompt of ${isl === null ? 'at least ' : ''}${formatCount(sent)}. ` +
    'It probably cut the prompt to fit its context: give it a larger one.'
  );
}

function longInput(ok: RequestRecord[], { isl }: Evidence): string | null {
  const mean = meanOf(ok, 'input_tokens');
  if (mean === null || isl === null || mean <= 1.25 * isl + 32) return null;
  return (
    `Prompts averaged ${formatCount(mean)} tokens where ${formatCount(isl)} were asked for. The chat template is ` +
    'long, or there was no warm-up to size them by: use --api completions, or more --warmup.'
  );
}

function cacheHit(ok: RequestRecord[]): string | null {
  const cached = sum(ok.map((record) => record.cached_tokens ?? 0));
  const input = sum(ok.map((record) => record.input_tokens ?? 0));
  if (input === 0 || cached <= 0.1 * input) return null;
  return (
    `${Math.round((100 * cached) / input)}% of the prompt tokens came from the engine's cache, so the first token ` +
    "came early. A chat template's opening is the usual cause: use --api completions, or turn prefix caching off."
  );
}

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

function queued(ok: RequestRecord[], { records, concurrency, facts }: Evidence): string | null {
  if (facts.kind === 'builtin' || ok.length < records.length) return null;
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

function noisy(ok: RequestRecord[], { concurrency }: Evidence): string | null {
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

function tooFewRequests(_: RequestRecord[], { records, concurrency }: Evidence): string | null {
  const sent = records.filter((record) => record.repeat === 0).length;
  if (sent >= concurrency) return null;
  return `Only ${plural(sent, 'request')} went out, so a concurrency of ${concurrency} was never reached. Raise --requests.`;
}

function tokensEstimated(ok: RequestRecord[]): string | null {
  const uncounted = ok.filter((record) => record.tokens_estimated);
  if (uncounted.length === 0) return null;
  const outcome = uncounted.some((record) => record.output_tokens === null)
    ? 'so the figures that need them are left out'
    : 'so replies were counted afterwards with its tokenizer, which can differ a little';
  return `The engine gave no token counts, ${outcome}. Update it, or check that no proxy drops stream_options.`;
}

function syntheticWeights(_: RequestRecord[], { facts }: Evidence): string | null {
  return facts.synthetic
    ? "The weights are random, in a real model's shapes: the speed is real, and the text means nothing."
    : null;
}

const CHECKS: Record<string, Check> = {
  failures,
  short_output: shortOutput,
  prompt_truncated: promptTruncated,
  long_input: longInput,
  cache_hit: cacheHit,
  queued,
  noisy,
  too_few_requests: tooFewRequests,
  tokens_estimated: tokensEstimated,
  synthetic_weights: syntheticWeights,
};

export function flagsOf(evidence: Evidence): Flag[] {
  const ok = evidence.records.filter((record) => record.status === 'ok');
  if (ok.length === 0) return [];
  const raised = Object.entries(CHECKS).flatMap(([code, check]) => {
    const message = check(ok, evidence);
    return message === null ? [] : [{ code, message }];
  });
  return [...raised, ...evidence.facts.flags];
}
