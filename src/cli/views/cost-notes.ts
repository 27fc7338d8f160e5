// The footer of a table of results: what its costs rest on, and why any is missing.
import type { OwnCost } from '../../core/doctor.ts';
import { hasFlag } from '../../core/flags.ts';
import { plural } from '../../core/format.ts';
import { type NoCost, type PriceChoice, whyNoCost } from '../../core/registry/cost.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Result } from '../../core/result.ts';
import { listSome, oneLine } from '../../core/text.ts';

const GIVE_COUNT = '--gpus gives the count, to `import`, `race` or `sweep`.';
const GIVE_POWER = '`pitwall machines set --power WATTS` gives the power at the wall.';
const GIVE_COST =
  '`pitwall machines set --price USD --lifetime 3y --utilization 50% --electricity USD` says what this machine costs.';

const REASONS: Record<NoCost, (choice: PriceChoice) => string> = {
  no_hardware: (): string => 'the hardware is not known. --hardware gives it, to `import`, `race` or `sweep`.',
  mixed_hardware: (): string => 'prefill and decode ran on different GPUs, so no one price fits.',
  on_cpu: (): string => "the engine ran on the CPU, so a GPU's price does not fit.",
  no_gpu_count: (): string => `the number of GPUs is not known, and a server holds several. ${GIVE_COUNT}`,
  no_price: ({ prices, tier }: PriceChoice): string =>
    `the price set ${prices} has no ${tier} price for it. \`pitwall add gpu KEY --prices ${prices} --price ${tier}=USD\` gives one.`,
  no_throughput: (): string => 'no throughput is known to divide a price by.',
  not_owned: (): string => `only a machine whose price you have given has an own cost. ${GIVE_COST}`,
  nothing_paid: (): string => `the machine's price is 0, and no electricity is charged. ${GIVE_POWER}`,
};

const hasCachedInput = (result: Result): boolean =>
  Boolean(result.setup.scenario || result.workload?.shared_prefix) || hasFlag(result, 'cache_hit');

function listedBasis({ prices, tier, per }: NonNullable<Result['pricing']>): string[] {
  const set = `Costs are by the price set ${prices} and the tier ${tier}, over all GPUs. $/Mtok, Tok/s/MW and J/tok count input and output tokens.`;
  const whole = `A whole-machine cost takes the price and power as the whole machine's, since its GPUs are none or not counted. ${GIVE_COUNT}`;
  return per === 'machine' ? [set, whole] : [set];
}

function ownBasis({ machine }: Result, { note, power_from }: OwnCost): string[] {
  return [
    `Own cost of ${oneLine(machine ?? 'this machine', 60)}: ${note}${power_from === 'stated' ? '' : ` ${GIVE_POWER}`}`,
    'An own cost charges the whole machine to each result, however many GPUs it used. $/Mtok counts input and output tokens.',
  ];
}

export class CostNotes {
  readonly #registry: Registry;
  readonly #choice: PriceChoice;
  readonly #basis = new Set<string>();
  readonly #missing = new Map<NoCost, { count: number; hardware: Set<string>; isLocal?: boolean }>();

  constructor(registry: Registry, choice: PriceChoice) {
    this.#registry = registry;
    this.#choice = choice;
  }

  add(result: Result): void {
    if (result.pricing) this.#addBasis(result, result.pricing);
    const reason = whyNoCost(result, this.#registry, this.#choice);
    if (reason === null) return;
    const missing = this.#missing.get(reason) ?? { count: 0, hardware: new Set() };
    missing.count++;
    missing.isLocal ||= result.machine_id !== null && (reason === 'no_price' || reason === 'no_hardware');
    if (result.hardware !== null) missing.hardware.add(result.hardware);
    this.#missing.set(reason, missing);
  }

  #addBasis(result: Result, pricing: NonNullable<Result['pricing']>): void {
    for (const line of pricing.own ? ownBasis(result, pricing.own) : listedBasis(pricing)) this.#basis.add(line);
    if (hasCachedInput(result)) {
      this.#basis.add(
        'Input tokens that came from the cache count too. In a trace replay that can be most of them, so compare its $/Mtok only with its like.',
      );
    }
  }

  lines(): string[] {
    const missing = [...this.#missing].map(([reason, { count, hardware, isLocal }]) => {
      const names = [...hardware].sort().map((name) => oneLine(name, 60));
      const where = names.length > 0 ? ` on ${listSome(names)}` : '';
      return `No cost for ${plural(count, 'result')}${where}: ${REASONS[reason](this.#choice)}${isLocal ? ` ${GIVE_COST}` : ''}`;
    });
    return [...this.#basis, ...missing];
  }
}
