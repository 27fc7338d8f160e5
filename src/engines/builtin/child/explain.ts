import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, PitwallError } from '../../../core/errors.ts';
import { installCommand } from '../package.ts';
import type { Call } from '../protocol.ts';
import { takeLoggedErrors } from './library.ts';

/** llama.cpp's log reaches JavaScript a little after the failure that it explains. */
const LOG_DELAY_MS = 20;

export const USE_LESS_MEMORY = 'Close other programs, or choose a smaller model, a shorter context or fewer streams.';

/** Turns a failure of the library into something that the user can act on. */
export async function explain(error: unknown, call: Call): Promise<PitwallError> {
  if (error instanceof PitwallError) return error;
  await sleep(LOG_DELAY_MS);
  const said = [...takeLoggedErrors(), messageOf(error)];
  const cause = (said[0] as string).replace(/\s+/g, ' ').slice(0, 300);
  if (call.method === 'start') {
    return new PitwallError(
      'missing_package',
      `node-llama-cpp has no working build of llama.cpp for this system (${cause}). ` +
        `Reinstall it with \`${installCommand()}\`, or use --url with Ollama or another server.`,
    );
  }
  if (said.some((line) => /allocate|out of (device )?memory|bad_alloc/i.test(line))) {
    return new PitwallError('memory', `The built-in engine ran out of memory (${cause}). ${USE_LESS_MEMORY}`);
  }
  if ('path' in call.input && said.some((line) => line.includes('not within the file bounds'))) {
    return new PitwallError(
      'bad_model',
      `${call.input.path} is cut short: it ends before its data does. Download or copy it again.`,
    );
  }
  if ('path' in call.input) {
    return new PitwallError(
      'bad_model',
      `llama.cpp could not load ${call.input.path} (${cause}). The file may be damaged, or of a kind that this ` +
        'release does not know. Download it again, or run it on a newer server with --url.',
    );
  }
  return new PitwallError(
    'engine',
    `The built-in engine failed (${cause}). Try again, or run this model on another engine with --url.`,
  );
}
