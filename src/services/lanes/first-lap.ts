import { isLoopback } from '../../core/address.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN, DEFAULT_SHAPE, FIRST_LAP } from '../../core/defaults.ts';
import type { Result } from '../../core/result.ts';
import { type Lane, parseSpec, type Spec } from '../../core/spec.ts';

const LARGEST_MODEL_BYTES = 5e9;
const SWEEP_SECONDS = 15;

/** Ollama's smallest local text model, else a shape. No other server is given load unasked. */
export function firstLapLane(engines: readonly EngineInfo[]): Lane {
  const [smallest] = engines
    .filter(({ kind, address }) => kind === 'ollama' && isLoopback(new URL(address).hostname))
    .flatMap(({ address, models }) => models.map((model) => ({ ...model, address, size: model.size_bytes ?? 0 })))
    .filter(({ generates_text, remote, size }) => generates_text && !remote && size > 0 && size < LARGEST_MODEL_BYTES)
    .sort((a, b) => a.size - b.size);
  return smallest ? { engine: smallest.address, model: smallest.name } : { engine: BUILTIN, model: DEFAULT_SHAPE };
}

export function firstRace(lane: Lane): Spec {
  return parseSpec({ kind: 'race', lanes: [lane], label: FIRST_LAP, max_tokens: 96 });
}

/** Sized from the race's speed, so that it is short on a slow machine and still tells on a fast one. */
export function firstSweep(lane: Lane, race: Result): Spec {
  const { mean_tpot_ms = 100, mean_ttft_ms = 1000 } = race.metrics;
  const lengthFor = (requests: number): number => ((1000 * SWEEP_SECONDS) / requests - mean_ttft_ms) / mean_tpot_ms;
  // Each point is its requests and one warm-up, and at worst the engine serves them one at a time.
  const concurrency = lengthFor(4 * 9) >= 16 ? [1, 2, 4, 8] : [1, 2, 4];
  const requests = concurrency.at(-1) as number;
  const affordable = lengthFor(concurrency.length * (requests + 1));
  const osl = [128, 64, 32].find((length) => length <= affordable) ?? 16;
  // A chat template would be much of so short a prompt, and Ollama would serve it from its cache.
  const workload = { api: 'completions', isl: 64, osl, concurrency, requests, warmup: 1 };
  return parseSpec({ kind: 'sweep', lanes: [lane], label: FIRST_LAP, ...workload });
}
