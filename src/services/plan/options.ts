// The options of `sweep` as a plan's keys, and how each value is read.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { toNumber, toSeconds, toTokens } from '../../core/numbers.ts';
import type { SweepSpec } from '../../core/spec.ts';
import { expandHome } from '../../machine/paths.ts';
import type { Fields, Keys, Reader } from './reader.ts';
import type { Pair } from './yaml.ts';

/** Fields of a sweep's spec, each with where it was written. A value that could not be read is undefined. */
export type Settings = Partial<Record<keyof SweepSpec, { value: unknown; from: Pair }>>;

type Read = (reader: Reader, pair: Pair) => unknown;

function scalar(convert: (text: string, reader: Reader) => unknown): Read {
  return (reader, pair) => {
    const written = reader.text(pair);
    return written === undefined ? undefined : convert(written, reader);
  };
}

/** A list's values, where `1,2,4` is three as it is in a flag. */
function parts(reader: Reader, pair: Pair): string[] | undefined {
  const texts = reader.items(pair).map((item) => reader.text(item));
  return texts.length > 0 && texts.every((one) => one !== undefined) ? texts.join(',').split(',') : undefined;
}

export function pathIn(folder: string, written: string): string {
  return resolve(folder, expandHome(written));
}

export const TRUTHS: Record<string, boolean> = { true: true, yes: true, on: true, false: false, no: false, off: false };

const text = scalar(String);
const number = scalar(toNumber);
const tokens = scalar(toTokens);
const seconds = scalar(toSeconds);
const truth = scalar((written) => TRUTHS[written.toLowerCase()] ?? written);
const numbers: Read = (reader, pair) => parts(reader, pair)?.map(toNumber);
const objectives: Read = (reader, pair) => parts(reader, pair)?.join(',');
/** A path, or a name on Hugging Face. */
const pathOrName = scalar((written, { folder }) => {
  const path = pathIn(folder, written);
  return existsSync(path) || /^[.~]|\.json$/i.test(written) ? path : written;
});

type Option = [field: keyof SweepSpec, read: Read, ...spellings: string[]];

const LOAD_OPTIONS = {
  concurrency: ['concurrency', numbers, 'concurrencies', 'users'],
  rate: ['rate', numbers, 'rates'],
  arrival: ['arrival', text],
  'find-max': ['find_max', truth],
  slo: ['slo', objectives, 'slos'],
  requests: ['requests', number],
  duration: ['duration_s', seconds, 'duration-s'],
  ramp: ['ramp_s', seconds, 'ramp-s'],
  warmup: ['warmup', number, 'warm-up', 'warmups'],
  repeat: ['repeat', number, 'repeats'],
  workers: ['workers', number],
} satisfies Record<string, Option>;

const OPTIONS = {
  ...LOAD_OPTIONS,
  method: ['method', text],
  api: ['api', text],
  'shared-prefix': ['shared_prefix', tokens],
  tokenizer: ['tokenizer', pathOrName],
  temperature: ['temperature', number],
  context: ['context', tokens],
  seed: ['seed', number],
  timeout: ['timeout_s', seconds, 'timeout-s'],
  hardware: ['hardware', text],
  gpus: ['gpus', number],
  precision: ['precision', text],
  framework: ['framework', text],
  label: ['label', text, 'name'],
} satisfies Record<string, Option>;

function keysOf<K extends string>(options: Record<K, Option>): Keys<K> {
  const entries = Object.entries<Option>(options).map(([key, [, , ...spellings]]) => [key, spellings]);
  return Object.fromEntries(entries);
}

export const LOAD_KEYS = keysOf(LOAD_OPTIONS);

export const LENGTH_KEYS = { seq: ['seqs', 'length', 'lengths'], isl: ['isls'], osl: ['osls'], dataset: ['datasets'] };

export const ENTRY_KEYS = {
  model: ['models'],
  url: ['urls', 'endpoint', 'endpoints'],
  server: ['command'],
  ...LENGTH_KEYS,
  loads: ['load'],
  ...keysOf(OPTIONS),
  'api-key': ['api-keys'],
  header: ['headers'],
  'extra-body': [],
  ca: [],
};

export type Entry = Fields<keyof typeof ENTRY_KEYS>;

/** The options that hold one value for a whole sweep. */
export function settingsOf(reader: Reader, entry: Entry): Settings {
  const settings: Settings = {};
  for (const [key, [field, read]] of Object.entries<Option>(OPTIONS)) {
    const from = entry[key as keyof Entry];
    if (from) settings[field] = { value: read(reader, from), from };
  }
  return settings;
}

const LOADS = ['concurrency', 'rate', 'find-max', 'loads'] as const;

/** The defaults that a key sets aside, as they describe another kind of length or load. */
const REPLACES: Partial<Record<keyof Entry, readonly (keyof Entry)[]>> = {
  seq: ['isl', 'osl', 'dataset'],
  isl: ['dataset'],
  dataset: ['seq', 'isl'],
  concurrency: LOADS,
  rate: LOADS,
  'find-max': LOADS,
  loads: LOADS,
};

/** `own` over `defaults`. A key with no value takes its default away. */
export function inherit(defaults: Entry, own: Entry): Entry {
  const entry = { ...defaults };
  const pairs = Object.entries(own) as [keyof Entry, Pair][];
  for (const [key, { value }] of pairs) {
    const isOff = value.kind === 'nothing' || (value.kind === 'scalar' && TRUTHS[value.text.toLowerCase()] === false);
    if (!isOff) for (const replaced of REPLACES[key] ?? []) delete entry[replaced];
  }
  for (const [key, pair] of pairs) {
    // With no default to take away it stays, and is reported as a value that was forgotten.
    if (pair.value.kind === 'nothing' && defaults[key]) delete entry[key];
    else entry[key] = pair;
  }
  return entry;
}
