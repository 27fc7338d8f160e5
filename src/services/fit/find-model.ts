// Where a model's anatomy is read from. Engines are asked only for a name that could be theirs.
import { existsSync } from 'node:fs';
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { listSome } from '../../core/text.ts';
import { readAnatomy } from '../../engines/anatomy/anatomy.ts';
import type { FoundModel } from './fit.ts';

export interface ModelSearch {
  /** The address of the one engine to ask. */
  engine: string | undefined;
  listEngines(): Promise<EngineInfo[]>;
  keys: Record<string, string>;
  /** False for the hub. */
  allowPaths: boolean;
  signal: AbortSignal;
}

async function enginesToAsk({ engine, listEngines }: ModelSearch): Promise<EngineInfo[]> {
  const servers = (await listEngines()).filter(({ address }) => address !== BUILTIN);
  if (engine === undefined) return servers.filter(({ problem }) => problem === null);
  const named = servers.find(({ address }) => address === engine);
  if (!named) {
    const remedy = 'Start it, and add it with `pitwall up --engine`.';
    throw new PitwallError('usage', `This machine has no engine at ${engine}. ${remedy}`);
  }
  if (named.problem) throw new PitwallError('unreachable', named.problem);
  return [named];
}

export async function findModel(model: string, search: ModelSearch): Promise<FoundModel> {
  const { engine, keys, allowPaths, signal } = search;
  const isOwn = /^(shape|hf):/i.test(model) || (allowPaths && (/\.gguf$/i.test(model) || existsSync(model)));
  if (engine === BUILTIN || (engine === undefined && isOwn)) {
    return { anatomy: await readAnatomy(model, { engines: [], allowPaths, signal }), elsewhere: null };
  }
  // These take longer to load than a file takes to answer for.
  const [{ serves }, { isEngineHere }, asked] = await Promise.all([
    import('../lanes/lanes.ts'),
    import('../../machine/engine-process.ts'),
    enginesToAsk(search),
  ]);
  const holders = asked.filter((info) => serves(info, model));
  const areHere = await Promise.all(holders.map(({ address, framework }) => isEngineHere(address, framework)));
  const holder = holders[areHere.indexOf(true)] ?? holders[0];
  // The page names an engine for each model in a list, and must not send a public service a request for each.
  if (!holder && engine !== undefined && !allowPaths) {
    throw new PitwallError('unknown_model', `The engine at ${engine} has no model "${model}". Ask without the engine.`);
  }
  const engines = (holder ? [holder] : asked).map(({ address }) => ({ address, apiKey: keys[address] ?? null }));
  const anatomy = await readAnatomy(model, { engines, allowPaths, signal }).catch((error: unknown) => {
    const listed = engine === undefined || holder ? [] : (asked[0]?.models.map(({ name }) => name) ?? []);
    if (!(error instanceof PitwallError) || listed.length === 0) throw error;
    throw new PitwallError(error.code, `${error.message} ${engine} has ${listSome(listed)}.`);
  });
  return { anatomy, elsewhere: holder && !areHere.includes(true) ? holder.address : null };
}
