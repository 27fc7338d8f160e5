// What an entry measures: its models at each of its addresses, and what is sent along.
import type { EngineInfo } from '../../core/catalog.ts';
import { BUILTIN } from '../../core/defaults.ts';
import { isObject, parseJson } from '../../core/json.ts';
import type { Lane } from '../../core/spec.ts';
import { sizeOf, startsAsGguf } from '../../engines/gguf/files.ts';
import { portOf } from '../../machine/server/ports.ts';
import { readExtras } from '../lanes/extras.ts';
import { engineAddress, findLanes } from '../lanes/lanes.ts';
import { type Entry, pathIn } from './options.ts';
import type { ServerTemplate } from './read-server.ts';
import type { Reader } from './reader.ts';
import type { Pair } from './yaml.ts';

export interface Target {
  lane: Lane;
  key: string | null;
  /** Where its model is written. */
  from: Pair;
}

/** Stands in for an address that is wrong, so that the rest of its entry is still checked. */
const UNKNOWN = 'http://localhost';

function bodyOf(reader: Reader, pair: Pair): Record<string, unknown> | undefined {
  const written = reader.json(pair.key, pair.value);
  if (written === undefined) return undefined;
  const body = typeof written === 'string' ? parseJson(written) : written;
  if (isObject(body)) return body;
  return reader.refuse(pair, `${pair.key} must be a mapping, or a JSON object in quotes.`);
}

/** `Name: value` is a mapping to YAML unless it is quoted, so both are read. */
function headersOf(reader: Reader, pair: Pair): { at: Pair; text: string }[] {
  return reader.items(pair).flatMap((item) =>
    (item.value.kind === 'map' ? item.value.pairs : [item]).flatMap((at) => {
      const text = reader.text({ ...at, key: pair.key });
      return text === undefined ? [] : [{ at, text: at === item ? text : `${at.key}: ${text}` }];
    }),
  );
}

/** Each part is tried alone first, so that a fault is put on its own line. */
export async function extrasOf(reader: Reader, entry: Entry): ReturnType<typeof readExtras> {
  const headers: string[] = [];
  for (const { at, text } of entry.header ? headersOf(reader, entry.header) : []) {
    if (await reader.attempt(at, () => readExtras({ headers: [...headers, text] }))) headers.push(text);
  }
  const written = entry.ca && reader.text(entry.ca);
  const path = written === undefined ? undefined : pathIn(reader.folder, written);
  const isRead = entry.ca && (await reader.attempt(entry.ca, () => readExtras({ ca: path })));
  const extraBody = entry['extra-body'] && bodyOf(reader, entry['extra-body']);
  return readExtras({ headers, ca: isRead ? path : undefined, extraBody });
}

/** Other tools list models and endpoints as mappings, each with its settings. */
function nameOf(reader: Reader, item: Pair, own: 'model' | 'url'): string | undefined {
  if (item.value.kind !== 'map') return reader.text(item);
  return reader.refuse(
    item,
    `${item.key} takes text, not a mapping. To give each its own settings, list them under \`entries\`, ` +
      `as \`- {label: a, ${own}: …}\`. Put text in quotes if it holds ": " or starts with "{".`,
  );
}

async function addressOf(reader: Reader, item: Pair, server: ServerTemplate | null): Promise<string | undefined> {
  const text = nameOf(reader, item, 'url')?.replace('{port}', server ? `${server.port ?? 0}` : '$&');
  const address = text === undefined ? text : await reader.attempt(item, () => engineAddress(text));
  if (address === undefined || server === null) return address;
  if (address === BUILTIN) return reader.refuse(item, 'The built-in engine needs no server. Leave one of them out.');
  if (server.port === null || server.port === portOf(address)) return address;
  return reader.refuse(item, `${item.key} has another port than its server. Write {port} there, or give only one.`);
}

/** Null stands for wherever a model is found. */
async function addressesOf(reader: Reader, entry: Entry, server: ServerTemplate | null): Promise<(string | null)[]> {
  const addresses: string[] = [];
  for (const item of entry.url ? reader.items(entry.url) : []) {
    addresses.push((await addressOf(reader, item, server)) ?? UNKNOWN);
  }
  if (server === null) return entry.url ? addresses : [null];
  if (!entry.url) addresses.push(`http://127.0.0.1:${server.port || 0}`);
  const isOpen = addresses.some((address) => /:0(\/|$)/.test(address));
  if (entry.server && isOpen && server.port === null && server.command && !server.placeholders.includes('port')) {
    reader.refuse(entry.server, 'Pitwall cannot tell where this server listens. Pass it {port}, or give its `port`.');
  }
  return addresses;
}

/** As with the flags, a key goes only to an address that was named. */
function keysOf(reader: Reader, entry: Entry, addresses: (string | null)[], at: { line: number }): (string | null)[] {
  const given = entry['api-key'];
  const keys = given ? reader.items(given).map((item) => reader.text(item)) : [process.env.OPENAI_API_KEY];
  if (given && (addresses.includes(null) || (keys.length > 1 && keys.length !== addresses.length))) {
    reader.refuse(given, `${given.key} goes with a url or a server: give it once, or once for each url.`);
  }
  return addresses.map((address, index) => {
    const key = (address !== null && address !== BUILTIN && keys[index % keys.length]?.trim()) || null;
    if (key && /[^ -~]/.test(key)) {
      reader.refuse(given ?? at, 'The API key holds a character that HTTP cannot carry. Copy it again.');
    }
    return key;
  });
}

type Discover = () => Promise<EngineInfo[]>;

async function laneOf(
  reader: Reader,
  from: Pair,
  model: string,
  address: string | null,
  discover: Discover,
): Promise<Lane> {
  if (address !== null && address !== BUILTIN) return { engine: address, model };
  if (/^(shape|hf):/i.test(model)) return { engine: BUILTIN, model };
  const path = pathIn(reader.folder, model);
  if (address === BUILTIN || /\.gguf$/i.test(model) || startsAsGguf(path)) {
    if (sizeOf(path) === null) reader.refuse(from, `There is no file ${path}. Paths start from the plan's folder.`);
    return { engine: BUILTIN, model: path };
  }
  return (await reader.attempt(from, () => findLanes([model], discover)))?.[0] ?? { engine: UNKNOWN, model };
}

export interface Reach {
  server: ServerTemplate | null;
  /** Where the entry starts. */
  line: number;
  discover: Discover;
  /** More than this would be refused, so they are not looked for. */
  most: number;
}

/** Every model at every address. */
export async function targetsOf(
  reader: Reader,
  entry: Entry,
  { server, line, discover, most }: Reach,
): Promise<Target[]> {
  const addresses = await addressesOf(reader, entry, server);
  const keys = keysOf(reader, entry, addresses, { line });
  if (!entry.model) reader.refuse({ line }, 'This names no model. Add `model`.');
  const targets: Target[] = [];
  for (const from of entry.model ? reader.items(entry.model) : []) {
    const model = nameOf(reader, from, 'model')?.trim();
    if (model === '') reader.refuse(from, `${from.key} must not be empty.`);
    for (const [index, address] of addresses.entries()) {
      if (!model || targets.length > most) break;
      targets.push({ lane: await laneOf(reader, from, model, address, discover), key: keys[index] ?? null, from });
    }
  }
  return targets;
}
