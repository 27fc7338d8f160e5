import { setMaxListeners } from 'node:events';
import type { EngineInfo } from '../core/catalog.ts';
import { BUILTIN } from '../core/defaults.ts';
import { discoverEngines, inspectEngine, usualAddresses } from '../engines/discover.ts';

/** Every engine that this machine can use: those named, those on their usual ports, and the built-in one. */
export async function listEngines(named: readonly string[], keys: Record<string, string>): Promise<EngineInfo[]> {
  // Each question has its own deadline.
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  const inspect = (address: string): Promise<EngineInfo> => inspectEngine(address, keys[address] ?? null, signal);
  const spelled = named.map((address) => address.replace('//localhost', '//127.0.0.1'));
  const [given, found, builtin] = await Promise.all([
    Promise.all([...new Set(named)].filter((address) => address !== BUILTIN).map(inspect)),
    discoverEngines(
      usualAddresses().filter((address) => !spelled.includes(address)),
      signal,
    ),
    inspect(BUILTIN),
  ]);
  return [...given, ...found, builtin];
}
