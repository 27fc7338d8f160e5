// The log of a hub or an agent: sentences for a terminal, or lines of JSON for a collector. Both go to standard error.

import { type Command, Option } from 'commander';
import { MASK, maskText } from '../core/secrets.ts';
import { oneLine } from '../core/text.ts';
import { pitwallVersion } from '../machine/paths.ts';
import { orVariable } from './options/from-variable.ts';
import { divertNotes, type Level, writeNote } from './terminal.ts';

const LEVELS = ['debug', 'info', 'warn', 'error'] as const satisfies Level[];

export interface LogOptions {
  logFormat: 'text' | 'json';
  logLevel: Level;
}

type Fields = Record<string, string | number | boolean | null | undefined>;

export interface Log {
  isJson: boolean;
  /** Whether events are written at all. A terminal shows them only at the level `debug`. */
  hasEvents: boolean;
  event(level: Level, event: string, message: string, fields?: Fields): void;
}

export function logOptions(command: Command): Command {
  const format = new Option('--log-format <format>', 'json writes an object for each event');
  const level = new Option('--log-level <level>', 'the least that is logged');
  return command
    .addOption(orVariable(format.choices(['text', 'json']).default('text'), 'PITWALL_LOG_FORMAT'))
    .addOption(orVariable(level.choices(LEVELS).default('info'), 'PITWALL_LOG_LEVEL'));
}

/** Pitwall's tokens, the owner's, and any address's query. Nothing logs these on purpose, but an error may quote one. */
const SECRETS = /pw_[a-z]+_[0-9a-f]{8}\w*|\b[0-9a-f]{48}\b|(?<=\/[^\s?"]{0,2000}\?)[^\s"]+/g;

export const scrubbed = (text: string): string => oneLine(maskText(text).replace(SECRETS, MASK), 2000).trim();

const scrubbedFields = (fields: Fields): Fields =>
  Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [name, typeof value === 'string' ? scrubbed(value) : value]),
  );

async function jsonLog(name: string, level: Level): Promise<Log> {
  const { pino, stdTimeFunctions } = await import('pino');
  const formatters = { level: (label: string): object => ({ level: label }) };
  const logger = pino({ name, level, formatters, timestamp: stdTimeFunctions.isoTime }, process.stderr).child({
    version: pitwallVersion(),
  });
  const event: Log['event'] = (at, event, message, fields = {}) => {
    if (logger.isLevelEnabled(at)) logger[at]({ event, ...scrubbedFields(fields) }, scrubbed(message));
  };
  divertNotes((at, message) => event(at, 'note', message));
  return { isJson: true, hasEvents: true, event };
}

function textLog(level: Level): Log {
  const hasEvents = level === 'debug';
  divertNotes((at, message) => {
    if (LEVELS.indexOf(at) >= LEVELS.indexOf(level)) writeNote(at, message);
  });
  return {
    isJson: false,
    hasEvents,
    event(_level, _event, message): void {
      if (hasEvents) writeNote('debug', `${new Date().toISOString()} ${scrubbed(message)}`);
    },
  };
}

/** From here on, whatever this process notes goes through it, its last error included. */
export async function openLog(name: 'hub' | 'agent', { logFormat, logLevel }: LogOptions): Promise<Log> {
  return logFormat === 'json' ? jsonLog(name, logLevel) : textLog(logLevel);
}
