// An entry's `server`.
import { LIMITS } from '../../core/defaults.ts';
import { toSeconds } from '../../core/numbers.ts';
import { isFolder } from '../../machine/paths.ts';
import { placeholdersIn, protect, type Values, variablesIn } from './command.ts';
import { pathIn } from './options.ts';
import { nearest } from './problems.ts';
import { missingVariable, type Reader } from './reader.ts';
import { keyName, type Pair } from './yaml.ts';

/** A command with its placeholders still open. It may hold secrets, so none of it is ever stored. */
export interface ServerTemplate {
  command: string[] | string;
  env: Values;
  cwd: string;
  port: number | null;
  /** A path that answers 2xx once it serves. Null tries the usual ones. */
  ready: string | null;
  timeout_s: number;
  grace_s: number;
  placeholders: string[];
}

/** A server as some sweeps need it. */
export interface Server extends ServerTemplate {
  /** With port 0 when any free one will do. */
  address: string;
  /** For its placeholders, other than the address's. */
  values: Values;
}

const PLACEHOLDERS = ['model', 'host', 'port', 'api-key', 'context', 'gpus'];

const KEYS = {
  command: ['cmd', 'run', 'start'],
  env: ['environment'],
  cwd: [],
  port: [],
  ready: ['health'],
  timeout: ['timeout-s', 'ready-timeout', 'startup-timeout'],
  grace: ['grace-s'],
};

const DEFAULTS = { timeout_s: 600, grace_s: 10 };

/** Finding how each placeholder is quoted takes time by the square of this. */
const LONGEST_COMMAND = 16_384;

function checked(reader: Reader, pair: Pair, template = ''): string {
  for (const name of placeholdersIn(template)) {
    if (PLACEHOLDERS.includes(name)) continue;
    const meant = nearest(name, PLACEHOLDERS);
    const hint = meant ? `Did you mean {${meant}}?` : `There are {${PLACEHOLDERS.join('}, {')}}.`;
    reader.refuse(pair.value, `{${name}} is not a placeholder. ${hint} Double the braces to keep them.`);
  }
  return template;
}

function word(reader: Reader, pair: Pair): string {
  const { value } = pair;
  // Unquoted, `{model}` is a mapping to YAML.
  const [only, other] = value.kind === 'map' ? value.pairs : [];
  const isBare = only?.value.kind === 'nothing' && !other && /^[a-z][\w-]*$/.test(only.key);
  return checked(reader, pair, isBare ? `{${only.key}}` : reader.text(pair, protect));
}

function envOf(reader: Reader, pair: Pair | undefined): Values {
  const env = (pair ? reader.items(pair) : []).flatMap((item): [string, string, Pair][] => {
    if (item.value.kind === 'map') return item.value.pairs.map((one) => [one.key, word(reader, one), one]);
    const [, name = '', value = ''] = /^([^=]*)=(.*)$/s.exec(word(reader, item)) ?? [];
    return [[name, value, item]];
  });
  for (const [name, , at] of env) {
    if (!/^[A-Za-z_]\w*$/.test(name)) reader.refuse(at, `${keyName(at.key)} must name a variable, as in NAME: value.`);
  }
  return Object.fromEntries(env);
}

function commandOf(reader: Reader, pair: Pair, env: Values): string[] | string {
  if (pair.value.kind === 'list') return reader.items(pair).map((item) => word(reader, item));
  const line = reader.literal(pair);
  if (line === undefined) return '';
  if (line.trim() === '' || line.length > LONGEST_COMMAND) {
    return reader.refuse(pair, `${pair.key} must be a command of at most 16,384 characters.`) ?? '';
  }
  for (const { name, isRequired } of variablesIn(line)) {
    if (isRequired && !(name in env) && !(name in process.env)) reader.refuse(pair.value, missingVariable(name));
  }
  return checked(reader, pair, line.trim());
}

/** `server` is a command, or a mapping that has one. */
export function readServer(reader: Reader, pair: Pair): ServerTemplate {
  const fields = pair.value.kind === 'map' ? reader.fields(pair.value.pairs, KEYS, 'a server') : { command: pair };

  function read<T>(
    key: keyof typeof KEYS,
    convert: (text: string) => T,
    isRight: (value: T) => boolean,
    must: string,
  ): T | null {
    const at = fields[key];
    const text = at && reader.text(at);
    if (!at || text === undefined) return null;
    if (!isRight(convert(text))) reader.refuse(at, `${at.key} must be ${must}.`);
    return convert(text);
  }
  const seconds = (key: 'timeout' | 'grace'): number | null =>
    read(key, toSeconds, (value) => value > 0 && value <= LIMITS.seconds, 'seconds, above 0 and at most 86,400');
  const isPort = (value: number): boolean => Number.isInteger(value) && value > 0 && value < 65_536;

  if (!fields.command) reader.refuse(pair, 'The server has no command. Add `command`.');
  const env = envOf(reader, fields.env);
  const command = fields.command ? commandOf(reader, fields.command, env) : '';
  return {
    command,
    env,
    cwd: read('cwd', (text) => pathIn(reader.folder, text), isFolder, 'a folder that exists') ?? reader.folder,
    port: read('port', Number, isPort, 'a whole number from 1 to 65,535'),
    ready: read('ready', String, (path) => /^\/[!-~]*$/.test(path), 'a path, such as /health'),
    timeout_s: seconds('timeout') ?? DEFAULTS.timeout_s,
    grace_s: seconds('grace') ?? DEFAULTS.grace_s,
    placeholders: [...new Set([command, Object.values(env)].flat().flatMap(placeholdersIn))].sort(),
  };
}
