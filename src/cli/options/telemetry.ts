import { type Command, InvalidArgumentError } from 'commander';
import { formatCount } from '../../core/format.ts';
import { toNumber, toSeconds } from '../../core/numbers.ts';
import { INTERVAL_MS, MOST_KEPT, SAMPLING } from '../../core/telemetry/settings.ts';
import type { Sampling } from '../../machine/telemetry/sampler.ts';

export interface TelemetryOptions {
  telemetry?: boolean;
  /** In milliseconds. */
  telemetryInterval?: number;
  telemetrySamples?: number;
}

function toInterval(value: string): number {
  const ms = Math.round(1000 * toSeconds(value));
  const { least, most } = INTERVAL_MS;
  if (ms >= least && ms <= most) return ms;
  throw new InvalidArgumentError(`Give seconds from ${least / 1000} to ${most / 1000}, such as 2 or 250ms.`);
}

export function toKept(value: string): number {
  const count = toNumber(value);
  if (Number.isInteger(count) && count >= 1 && count <= MOST_KEPT) return count;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${formatCount(MOST_KEPT)}.`);
}

export function telemetryOptions(command: Command): Command {
  return command
    .option('--no-telemetry', "do not read this machine's sensors (also PITWALL_TELEMETRY=0)")
    .option(
      '--telemetry-interval <seconds>',
      `time between samples (default: ${SAMPLING.intervalMs / 1000})`,
      toInterval,
    );
}

/** Null when telemetry is off. A flag wins over the environment, so one that sets the sampling turns it on. */
export function samplingOf(options: TelemetryOptions, env = process.env): Sampling | null {
  const { telemetry = true, telemetryInterval: intervalMs, telemetrySamples: keep } = options;
  const isOffByDefault = /^(0|false|off|no)$/i.test(env.PITWALL_TELEMETRY?.trim() ?? '');
  if (!telemetry || (isOffByDefault && (intervalMs ?? keep) === undefined)) return null;
  return { intervalMs: intervalMs ?? SAMPLING.intervalMs, keep: keep ?? SAMPLING.keep };
}
