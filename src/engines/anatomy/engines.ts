// Looks for a model on the engines that may hold it.
import { BUILTIN } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { parseOllamaName, shortName } from '../../core/ollama-name.ts';
import { ask, type Endpoint, tryAsk } from '../http/client.ts';
import { StatusError } from '../http/errors.ts';
import { listAt, textAt } from '../http/json.ts';
import { nameOf, sameModel } from '../ollama/models.ts';
import { findServed } from '../openai/openai.ts';
import { readRunningAnatomy } from './ollama/running.ts';
import { readServedAnatomy } from './served.ts';

const PATIENCE_MS = 5000;

export type EngineAddress = Pick<Endpoint, 'address' | 'apiKey'>;

type Read = () => Promise<Anatomy>;

/** Null when the engine does not list it. */
async function find(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<Read | null> {
  const version = await ask(endpoint, '/api/version', signal).catch((error: unknown) => {
    if (!(error instanceof StatusError)) throw error;
  });
  const tags =
    textAt(version, 'version') === null ? null : listAt(await tryAsk(endpoint, '/api/tags', signal), 'models');
  if (tags) {
    const parsed = parseOllamaName(model);
    const tag = tags.find((entry) => sameModel(nameOf(entry), parsed ? shortName(parsed) : model));
    return tag === undefined ? null : (): Promise<Anatomy> => readRunningAnatomy(endpoint, tag, tags, signal);
  }
  const cards = listAt(await ask(endpoint, '/v1/models', signal), 'data') ?? [];
  const served = findServed(
    cards.map((card) => ({ name: textAt(card, 'id') ?? '', card })),
    model,
  );
  return served ? (): Promise<Anatomy> => readServedAnatomy(endpoint, served.card, signal) : null;
}

/** From the first that lists it. With none, why any of them could not be asked. */
export async function askEngines(
  engines: EngineAddress[],
  model: string,
  signal: AbortSignal,
): Promise<Anatomy | PitwallError[]> {
  const servers = engines.filter(({ address }) => address !== BUILTIN);
  const settled = await Promise.allSettled(
    servers.map((engine) => find({ ...engine, timeoutMs: PATIENCE_MS }, model, signal)),
  );
  signal.throwIfAborted();
  for (const result of settled) if (result.status === 'fulfilled' && result.value) return result.value();
  const problems = settled.flatMap((result) =>
    result.status === 'rejected' && result.reason instanceof PitwallError ? [result.reason] : [],
  );
  // Of the usual addresses most have nothing behind them, which is no news.
  return problems.filter(({ code }) => servers.length === 1 || code === 'unauthorized' || code === 'timeout');
}
