// Kept apart from the schemas, so that the page and `--help` can show them without loading zod.

/** The engine address of the built-in llama.cpp. */
export const BUILTIN = 'builtin';

export const DEFAULT_PORT = 7489;
export const DEFAULT_SHAPE = 'shape:smollm2-135m';

/** Sent to engines that take a context size, since their own defaults differ by machine. */
export const DEFAULT_CONTEXT = 4096;

/** Asks for a long answer, so that a race is ended by its token limit and lanes do equal work. */
export const DEFAULT_PROMPT =
  'Write a long, detailed guide to how a racing team plans a pit stop. Cover the choice of tyres, the timing of ' +
  'the stop, the job of each member of the crew, what can go wrong and how the team practises. Give each of ' +
  'these its own section of several paragraphs, with examples.';

export const RACE_DEFAULTS = { max_tokens: 128, repeat: 3, warmup: 1, temperature: 0.7 };

export const SWEEP_DEFAULTS = { isl: 256, osl: 128, concurrency: [1, 2, 4, 8], temperature: 0.7 };

/** Where `--find-max` starts and stops. The built-in engine sets memory aside for every stream up front. */
export const SEARCH_RANGE = { from: 1, to: 1024, builtinTo: 32 };

/** InferenceX's recipe for fixed lengths. Each length is drawn from `rangeRatio` × the nominal one, up to it. */
export const INFERENCEX = {
  rangeRatio: 0.8,
  requestsPerStream: 10,
  warmupsPerStream: 2,
  api: 'completions',
  temperature: 0,
};

/** Seconds that a start across machines waits after the first is ready. Ollama unloads a model that idles for 300. */
export const START_DEADLINE = { usual: 10, most: 240 };

export const LIMITS = {
  lanes: 128,
  points: 64,
  tokens: 2_097_152,
  concurrency: 16_384,
  requests: 1_000_000,
  repeat: 1000,
  rate: 100_000,
  seconds: 86_400,
  workers: 64,
  planSweeps: 256,
  modelNames: 2000,
  chosenRuns: 200,
  promptCharacters: 1_000_000,
};

/** Measured requests in a sweep point when the spec leaves it open: enough to refill every stream. */
export function defaultRequests(concurrency: number): number {
  return Math.max(8, 4 * concurrency);
}

/** At a rate: ten seconds of them. */
export function defaultRequestsAt(rate: number): number {
  return Math.max(8, Math.ceil(10 * rate));
}

/**
 * Streams that start in the same instant stay in step, and end and restart in bursts that users never
 * would. The ramp counts against throughput, so it is long only for many streams in a long point.
 */
export function defaultRampMs(streams: number, requests: number, durationMs: number | null): number {
  const gapMs = Math.min(2, (0.2 * requests) / streams) * Math.min(1, streams / 1024);
  return Math.min(streams * gapMs, 0.1 * (durationMs ?? Number.POSITIVE_INFINITY));
}

/** The label of the race and the sweep that a hub starts by itself on an empty store. */
export const FIRST_LAP = 'First lap';
