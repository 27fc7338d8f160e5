// The context and streams that a job asks an engine to set aside. The page's badges go by the same rules.
import { isLoopback } from './address.ts';
import type { EngineInfo } from './catalog.ts';
import { BUILTIN, DEFAULT_CONTEXT } from './defaults.ts';

/** Room for a chat template around a written prompt. */
const TEMPLATE_TOKENS = 256;

/** The built-in engine sets its streams aside beforehand, and at a rate nothing says how many there will be. */
const STREAMS_AT_A_RATE = 16;

/** Whether a run loads models into its machine's memory. Other servers chose their own context as they started. */
export function isLoadedByRun({ address, kind }: EngineInfo): boolean {
  return address === BUILTIN || (kind === 'ollama' && URL.canParse(address) && isLoopback(new URL(address).hostname));
}

/** A written prompt cannot be counted before its model is loaded, so this guesses high. */
export function tokensOf({
  isl,
  prompt,
  osl,
}: {
  isl: number | null;
  prompt: string | null;
  osl: number | null;
}): number {
  const input = isl === null ? new TextEncoder().encode(prompt ?? '').length / 2 + TEMPLATE_TOKENS : isl * 1.02 + 64;
  return input + (osl ?? 0);
}

/** The most requests that a sweep has in flight at once. */
export function streamsOf(concurrency: readonly number[]): number {
  return concurrency.length > 0 ? Math.max(...concurrency) : STREAMS_AT_A_RATE;
}

/** The context that each stream gets when the spec names none: the default, or what the workload needs. */
export function contextOf(tokens: number, engine: string, streams: number): number {
  const needed = Math.ceil(tokens / 256) * 256;
  // The built-in engine allocates it once for each stream, where the default would add up to gigabytes.
  return engine === BUILTIN && streams > 1 ? needed : Math.max(DEFAULT_CONTEXT, needed);
}
