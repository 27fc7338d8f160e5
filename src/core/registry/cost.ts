// What a result's tokens cost in money and power, by a dated price set or by what its machine cost. None of it is ever stored.
import type { Ownership } from '../doctor.ts';
import { PitwallError } from '../errors.ts';
import { hasFlag } from '../flags.ts';
import type { Result } from '../result.ts';
import { isTimedKind } from '../run-spec.ts';
import { isDiscreteGpu } from './doubts.ts';
import { type Entries, TIERS, type Tier } from './entries.ts';
import { OWN, ownCostOf } from './own-cost.ts';
import type { Registry } from './registry.ts';

export const DERIVED_METRICS = [
  'usd_per_mtok_total',
  'usd_per_mtok_input',
  'usd_per_mtok_output',
  'tok_s_per_mw',
  'j_per_token',
] as const;

export interface PriceChoice {
  prices: string;
  tier: Tier;
  /** The user named the set or the tier. Where that has a price, it then wins over what a machine cost. */
  isNamed?: true;
}

/** In the order of their names, which for the shipped sets is the order of their dates. */
export function priceSets({ gpu }: Entries): string[] {
  return [...new Set([...gpu.values()].flatMap(({ prices = {} }) => Object.keys(prices)))].sort();
}

/** The newest shipped set, which a user's own never displaces. */
export const defaultPrices = (registry: Registry): string => priceSets(registry.shipped.entries).at(-1) ?? '';

export function choosePrices(registry: Registry, asked: { prices?: string; tier?: string } = {}): PriceChoice {
  const prices = asked.prices?.trim().toLowerCase();
  const tier = TIERS.find((known) => known === (asked.tier?.trim().toLowerCase() ?? TIERS[0]));
  if (!tier) throw new PitwallError('usage', `There is no tier "${asked.tier}". Choose from ${TIERS.join(', ')}.`);
  if (prices !== undefined && prices !== OWN && !priceSets(registry.entries).includes(prices)) {
    const sets = priceSets(registry.entries).join(', ');
    throw new PitwallError(
      'usage',
      `There is no price set "${asked.prices}". Choose from ${sets}. For what your machines cost, use ${OWN}.`,
    );
  }
  const isNamed = (asked.prices ?? asked.tier) !== undefined;
  return { prices: prices ?? defaultPrices(registry), tier, ...(isNamed && { isNamed }) };
}

type Metrics = Result['metrics'];
type Pricing = NonNullable<Result['pricing']>;

/** Tokens a second. */
interface Speeds {
  total?: number;
  input?: number;
  output?: number;
}

function machineSpeeds({ total_token_throughput: total, output_throughput: output }: Metrics): Speeds {
  return { total, output, input: total && output !== undefined ? total - output : undefined };
}

/** For each GPU, or for the whole machine where the GPUs are none or unknown. */
export function throughputOf(metrics: Metrics): Speeds & Pick<Pricing, 'per'> {
  const { tput_per_gpu, input_tput_per_gpu: input, output_tput_per_gpu } = metrics;
  if ((tput_per_gpu ?? input ?? output_tput_per_gpu) !== undefined) {
    return { per: 'gpu', total: tput_per_gpu, input, output: output_tput_per_gpu };
  }
  return { per: 'machine', ...machineSpeeds(metrics) };
}

/** Its price is for one of several GPUs in a server, so it is never the price of a whole machine. */
function isOneOfMany(hardware: string, { shipped, entries }: Registry): boolean {
  const { desktop, specs, topology } = entries.gpu.get(hardware) ?? {};
  return topology !== undefined || (shipped.entries.gpu.has(hardware) && !desktop && !specs?.unified);
}

export type NoCost =
  | 'no_hardware'
  | 'mixed_hardware'
  | 'on_cpu'
  | 'no_gpu_count'
  | 'no_price'
  | 'no_throughput'
  | 'not_owned'
  | 'nothing_paid';

/** Why no price or power of its hardware may be applied to a result. */
export function misfitOf(result: Result, registry: Registry): NoCost | null {
  const { hardware, gpus, metrics } = result;
  if (hardware === null) return 'no_hardware';
  if (hasFlag(result, 'mixed_hardware')) return 'mixed_hardware';
  if (hasFlag(result, 'cpu_fallback') || (gpus === 0 && isDiscreteGpu(hardware, registry))) return 'on_cpu';
  if (throughputOf(metrics).per === 'gpu') return null;
  if (gpus) return 'no_throughput';
  return isOneOfMany(hardware, registry) ? 'no_gpu_count' : null;
}

export const ownershipOf = ({ machine_id }: Result, { owned }: Registry): Ownership | undefined =>
  machine_id === null ? undefined : owned.get(machine_id);

/** Of a result as it is read. Null when it has a cost in dollars, and for a failure or a job with no tokens to price. */
export function whyNoCost(result: Result, registry: Registry, { prices, tier }: PriceChoice): NoCost | null {
  const { status, kind, hardware, metrics } = result;
  if (status !== 'ok' || kind === 'eval' || isTimedKind(kind)) return null;
  if ((metrics.usd_per_mtok_total ?? metrics.usd_per_mtok_output) !== undefined) return null;
  if (ownershipOf(result, registry)) return metrics.output_throughput ? 'nothing_paid' : 'no_throughput';
  const hasPrice = registry.entries.gpu.get(hardware ?? '')?.prices?.[prices]?.[tier] !== undefined;
  if (!hasPrice && prices === OWN) return 'not_owned';
  return misfitOf(result, registry) ?? (hasPrice ? 'no_throughput' : 'no_price');
}

/** Adds whichever of `DERIVED_METRICS` can be known. Energy that was measured stands. */
function withCosts(result: Result, { total, input, output }: Speeds, pricing: Pricing): Result {
  const [usd, kw] = [pricing.usd_per_hour ?? Number.NaN, pricing.kw ?? Number.NaN];
  const perMillion = (speed = Number.NaN): number => (usd * 1e6) / (3600 * speed);
  const figures: Record<(typeof DERIVED_METRICS)[number], number> = {
    usd_per_mtok_total: perMillion(total),
    usd_per_mtok_input: perMillion(input),
    usd_per_mtok_output: perMillion(output),
    tok_s_per_mw: (1000 * (total ?? Number.NaN)) / kw,
    j_per_token: result.metrics.j_per_token ?? (1000 * kw) / (total ?? Number.NaN),
  };
  const known = Object.entries(figures).filter(([, value]) => Number.isFinite(value) && value > 0);
  if (known.every(([name]) => name in result.metrics)) return result;
  return { ...result, metrics: { ...result.metrics, ...Object.fromEntries(known) }, pricing };
}

function byPriceSet(result: Result, registry: Registry, { prices, tier }: PriceChoice): Result {
  const price = registry.entries.gpu.get(result.hardware ?? '')?.prices?.[prices];
  if (!price || misfitOf(result, registry)) return result;
  const { per, ...speeds } = throughputOf(result.metrics);
  return withCosts(result, speeds, { prices, tier, per, usd_per_hour: price[tier] ?? null, kw: price.kw ?? null });
}

/** The price is the whole machine's, whichever of its processors did the work. */
function byOwnership(result: Result, ownership: Ownership): Result {
  const own = ownCostOf(result, ownership);
  const pricing = {
    prices: OWN,
    tier: OWN,
    per: 'machine' as const,
    usd_per_hour: own.hardware_usd_per_hour + (own.electricity_usd_per_hour ?? 0),
    // What was metered is not all-in.
    kw: ownership.power_w === null ? null : ownership.power_w / 1000,
    own,
  };
  return withCosts(result, machineSpeeds(result.metrics), pricing);
}

/** The result with whichever of `DERIVED_METRICS` can be known, and what they rest on. */
export function priced(result: Result, registry: Registry, choice: PriceChoice): Result {
  if (result.status !== 'ok' || isTimedKind(result.kind)) return result;
  const listed = byPriceSet(result, registry, choice);
  const ownership = ownershipOf(result, registry);
  return !ownership || (choice.isNamed && listed.pricing?.usd_per_hour) ? listed : byOwnership(result, ownership);
}
