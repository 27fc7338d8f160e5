// Keys under which a later result takes an earlier one's place. They may tell apart what a reader joins, which only makes it
// read more, but never the reverse. They are stored, so a release that parts series more finely must unsettle every day.
import { hash } from 'node:crypto';
import { identified } from '../../core/dashboard/collect.ts';
import { noEntries } from '../../core/registry/entries.ts';
import { Registry } from '../../core/registry/registry.ts';
import { namedResult } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import type { Alike } from './alike.ts';

export interface Keys {
  series: string;
  points: string[];
}

export const shortKey = (parts: unknown[]): string => hash('sha256', JSON.stringify(parts), 'base64url').slice(0, 11);

/** A registry only ever joins names, so with an empty one no change to the real one can outdate a key. */
const NO_NAMES = new Registry({ entries: noEntries(), runnerSuffixes: [] });

/** Of one configuration's successful results on one day. */
export function keysOf(all: readonly Alike[]): Map<Alike, Keys> {
  const named = new Map<Result, Alike>(all.map((alike) => [namedResult(alike.result, NO_NAMES), alike]));
  const keys = new Map<Alike, Keys>();
  for (const { result, identity } of identified(named.keys())) {
    const alike = named.get(result) as Alike;
    const { method, setup, engine, gpus, details, metrics, machine, rate } = result;
    // A tool's settings may part a run's series across its days, and a registry may find that the CPU was a fallback.
    const series = shortKey([identity, !method.startsWith('inferencex') && setup, engine?.backend]);
    // What InferenceX's routes tell rows apart by, and what they leave a result out for.
    const row = [
      setup,
      gpus,
      details.is_multinode,
      machine,
      alike.isRecorded,
      rate === null,
      'tput_per_gpu' in metrics,
    ];
    const curve = shortKey([series, ...row]);
    keys.set(alike, { series, points: alike.concurrencies.map((concurrency) => `${curve}:${concurrency}`) });
  }
  return keys;
}
