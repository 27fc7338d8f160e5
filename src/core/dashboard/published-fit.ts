// Which published models fit a machine, from the registry's figures alone.
import { z } from 'zod';
import type { Anatomy, Layer, Structure } from '../fit/anatomy.ts';
import { anatomyOfSize } from '../fit/answer.ts';
import { mixOf } from '../fit/quantize.ts';
import { FIT_DEFAULTS } from '../fit/question.ts';
import type { Target } from '../fit/report.ts';
import { judge } from '../fit/verdict.ts';
import type { Entry } from '../registry/entries.ts';
import { entryOf, type Names } from './names.ts';

/** One user at 8k in and 1k out, the longest of the published fixed lengths. */
const CONTEXT = 9216;

const verdictSchema = z.object({
  model: z.string(),
  precision: z.string(),
  label: z.enum(['good', 'risk', 'fail']),
  basis: z.enum(['architecture', 'size']).describe('`size` where the registry has only its count of parameters'),
  peak_bytes: z.number(),
  usable_bytes: z.number(),
});

export const publishedFitSchema = z.object({
  context: z.number().describe('Tokens in the cache, for one user'),
  size_factor: z.number().describe('The peak for each byte of weights, where the basis is size'),
  machines: z.array(
    z.object({
      name: z.string(),
      doubt: z.string().nullable().describe('Why this is not for the machine as it is now'),
      verdicts: z.array(verdictSchema).describe('For each model and published precision, the smallest first'),
    }),
  ),
  unsized: z.array(z.string()).describe('Published models whose size the registry does not give'),
  notes: z.array(z.string()).describe('Of the machines that there is no answer for'),
});

export type PublishedFit = z.infer<typeof publishedFitSchema>;
export type ModelVerdict = z.infer<typeof verdictSchema>;

type Architecture = NonNullable<Entry<'model'>['architecture']>;

/** Null where the figures do not size its cache. A linear layer's state is a thousandth of the weights, and left out. */
function structureOf(facts: Architecture): Structure | null {
  const { layers, width, vocabulary, heads, latent_width, window_layers = 0, linear_layers = 0 } = facts;
  const [kv_heads, key_width] = latent_width ? [1, latent_width] : [facts.kv_heads, facts.head_dim];
  if (!layers || !width || !vocabulary || !heads || !kv_heads || !key_width) return null;
  const layerAt = (at: number): Layer => ({
    ...{ heads, key_width, value_width: key_width, latent: Boolean(latent_width), state_bytes: 0 },
    kv_heads: at < linear_layers ? 0 : kv_heads,
    window: at >= layers - window_layers ? (facts.window ?? null) : null,
  });
  const { experts: count, active_experts: used, expert_feed_forward } = facts;
  return {
    ...{ width, vocabulary, context: facts.context ?? null, feed_forward: facts.feed_forward ?? 0 },
    experts: count && used && expert_feed_forward ? { count, used, feed_forward: expert_feed_forward } : null,
    layers: Array.from({ length: layers }, (_, at) => layerAt(at)),
  };
}

/** Checkpoints keep the input and output tables in 16 bits. A GGUF mix's figure is already of the whole file. */
export function weightsBytesOf(facts: Architecture, precision: string, names: Names): number | undefined {
  const [mixed] = mixOf(precision.toUpperCase()) ?? [];
  const bits = mixed ?? entryOf(names, 'precision', precision)?.bits;
  if (!facts.parameters_b || !bits) return undefined;
  const parameters = facts.parameters_b * 1e9;
  const tables = mixed ? 0 : Math.min(parameters, 2 * (facts.vocabulary ?? 0) * (facts.width ?? 0));
  return Math.round(((parameters - tables) * bits + tables * Math.max(bits, 16)) / 8);
}

export interface Published {
  model: string;
  precision: string;
}

function anatomyOf({ model, precision }: Published, names: Names): Anatomy | null {
  const facts = entryOf(names, 'model', model)?.architecture;
  const bytes = facts && weightsBytesOf(facts, precision, names);
  return facts && bytes ? { ...anatomyOfSize(bytes), structure: structureOf(facts) } : null;
}

interface Place {
  target: Target;
  doubt: string | null;
}

export function fitPublished(published: Published[], places: Place[], names: Names): Omit<PublishedFit, 'notes'> {
  const settings = { ...FIT_DEFAULTS, context: CONTEXT };
  const sized = published.flatMap((one) => {
    const anatomy = anatomyOf(one, names);
    return anatomy ? [{ ...one, anatomy }] : [];
  });
  const machines = places.map(({ target, doubt }) => {
    const verdicts = sized.map(({ model, precision, anatomy }): ModelVerdict => {
      const { label, peak_bytes, usable_bytes } = judge({ anatomy, settings, target });
      return { model, precision, label, basis: anatomy.structure ? 'architecture' : 'size', peak_bytes, usable_bytes };
    });
    return { name: target.name, doubt, verdicts: verdicts.sort((a, b) => a.peak_bytes - b.peak_bytes) };
  });
  const unsized = published.map(({ model }) => model).filter((model) => !sized.some((one) => one.model === model));
  return { context: CONTEXT, size_factor: settings.size_factor, machines, unsized: [...new Set(unsized)].sort() };
}
