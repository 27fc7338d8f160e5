// How long a hub or an agent may take to stop.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { toSeconds } from '../core/numbers.ts';
import { EXIT_FAILED, noteError } from './fail.ts';
import { interruption } from './interrupt.ts';
import type { Log } from './log.ts';
import { orVariable } from './options/from-variable.ts';

/** Within the 30 s after which Kubernetes kills. */
const DEFAULT_SECONDS = 25;
/** The rest is for rolling back and closing. */
const SHARE_FOR_REQUESTS = 0.8;
/** Someone at a terminal does not want to wait for a download. */
const CTRL_C_MS = 2000;

export interface StopOptions {
  stopTimeout: number;
}

function toTimeout(value: string): number {
  const seconds = toSeconds(value);
  if (seconds >= 2 && seconds <= 3600) return seconds;
  throw new InvalidArgumentError('Give a time from 2s to 1h, such as 25 or 2m.');
}

export function stopOptions(command: Command): Command {
  const option = new Option('--stop-timeout <seconds>', 'how long it may take to stop before it exits all the same');
  return command.addOption(orVariable(option.argParser(toTimeout).default(DEFAULT_SECONDS), 'PITWALL_STOP_TIMEOUT'));
}

export interface Stopping {
  signal: AbortSignal;
  /** How long requests may go on, once that has aborted. */
  graceMs(): number;
}

/** As `interruption`, but the process ends by the deadline whatever it is waiting for. */
export function stopping({ stopTimeout }: StopOptions, log: Log): Stopping {
  let graceMs = stopTimeout * 1000 * SHARE_FOR_REQUESTS;
  process.once('SIGINT', () => {
    graceMs = Math.min(graceMs, CTRL_C_MS);
  });
  const signal = interruption();
  signal.addEventListener('abort', () => {
    log.event('info', 'stopping', 'Stopping', { timeout_s: stopTimeout });
    setTimeout(() => {
      noteError(
        `Stopping took over ${stopTimeout} s, and was cut short. What was stored is kept. --stop-timeout allows longer.`,
      );
      process.exit(EXIT_FAILED);
    }, stopTimeout * 1000).unref();
  });
  return { signal, graceMs: () => graceMs };
}
