import { PitwallError } from '../../core/errors.ts';

/** Gives up on `work` after `ms`, whether or not it heeds its signal. */
export function within<T>(ms: number, who: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new PitwallError('timeout', `${who} did not answer within ${ms / 1000} s. Ask again.`));
      controller.abort();
    }, ms);
    work(controller.signal)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
