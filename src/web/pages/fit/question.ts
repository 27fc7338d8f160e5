// The page's question: in its address, as a command, and as an alternative changes it.
import { BUILTIN, LIMITS } from '../../../core/defaults.ts';
import type { Alternative, FitSettings } from '../../../core/fit/report.ts';
import { toBytes, toTokens } from '../../../core/numbers.ts';
import { commandLine } from '../../../core/shell-words.ts';
import type { FitQuestion } from '../../data/fit.ts';

/** With the bits that a value takes, its block's scale included. */
export const KV_BITS: Record<FitSettings['kv_type'], number> = {
  f32: 32,
  f16: 16,
  bf16: 16,
  q8_0: 8.5,
  fp8: 8,
  q5_1: 6,
  q5_0: 5.5,
  q4_1: 5,
  q4_0: 4.5,
  iq4_nl: 4.5,
};

export const MOST_GPUS = 1024;
const MOST_LAYERS = 4096;

const text = (value: unknown): string | undefined => (typeof value === 'string' && value.trim()) || undefined;

function whole(value: unknown, least: number, most: number): number | undefined {
  const count = toTokens(String(value));
  return Number.isInteger(count) && count >= least && count <= most ? count : undefined;
}

/** `on` names the machine that is shown, where the answer has several. */
export type FitSearch = FitQuestion & { on?: string };

/** A setting that a mangled link gets wrong is dropped, and the page shows the default that took its place. */
export function fitSearch(search: Partial<Record<keyof FitSearch, unknown>>): FitSearch {
  const model = text(search.model);
  return {
    model,
    engine: model && text(search.engine),
    size: model ? undefined : text(search.size),
    quantization: text(search.quantization),
    context: whole(search.context, 1, LIMITS.tokens),
    streams: whole(search.streams, 1, LIMITS.concurrency),
    kv_type: Object.hasOwn(KV_BITS, String(search.kv_type)) ? (search.kv_type as FitQuestion['kv_type']) : undefined,
    hardware: text(search.hardware),
    memory: text(search.memory),
    gpus: whole(search.gpus, 0, MOST_GPUS),
    gpu_layers: whole(search.gpu_layers, 0, MOST_LAYERS),
    cpu_expert_layers: whole(search.cpu_expert_layers, 0, MOST_LAYERS),
    on: text(search.on),
  };
}

/** A change to another model or size, which drops whatever was said of the last one alone. */
export function about(subject: Pick<FitQuestion, 'model' | 'engine' | 'size'>): FitQuestion {
  const { model, engine, size } = subject;
  return { model, engine, size, quantization: undefined, gpu_layers: undefined, cpu_expert_layers: undefined };
}

/** `40GB` is a size. `135m` and `70b` count parameters, so they are left for the hub to explain. */
export function aboutTyped(typed: string): FitQuestion {
  const isSize = toBytes(typed) > 0 && !/\d\s*[mk]$/i.test(typed);
  return about(isSize ? { size: typed } : { model: typed });
}

export function changeOf({ change }: Alternative): FitQuestion {
  const { model, size, ...settings } = change;
  if (model !== undefined) return { ...settings, model, engine: undefined, quantization: undefined };
  if (size !== undefined) return { ...about({ size: String(size) }), ...settings };
  return settings;
}

export function commandOf({ model, engine, ...settings }: FitQuestion): string {
  const options = Object.entries({ ...settings, url: engine === BUILTIN ? undefined : engine }).flatMap(
    ([name, value]) => (value === undefined ? [] : [`--${name.replaceAll('_', '-')}`, String(value)]),
  );
  // A name that starts with a dash would be taken for an option.
  const words = model?.startsWith('-') ? [...options, '--', model] : [...(model ? [model] : []), ...options];
  return commandLine(['pitwall', 'fit', ...words]);
}
