import { EXIT_FAILED } from './fail.ts';

/** npm passes on the Ctrl-C that the terminal has also sent here, so one press can arrive twice. */
const SAME_PRESS_MS = 1000;

/** Aborts on Ctrl-C or a request to terminate. A second Ctrl-C does not wait for tidying up. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (!controller.signal.aborted) firstAt = performance.now();
      else if (performance.now() - firstAt > SAME_PRESS_MS) process.exit(EXIT_FAILED);
      controller.abort();
    });
  }
  return controller.signal;
}
