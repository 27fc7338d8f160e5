import { Command, InvalidArgumentError } from 'commander';
import { listOf } from '../src/cli/options/job.ts';
import { toNumber } from '../src/core/numbers.ts';
import { CLIENT_IDS, type ClientId } from './clients/client.ts';

export interface Options {
  /** Absent means every client that is installed. */
  clients?: ClientId[];
  streams?: number[];
  perStream: number;
  ramp: number;
  timeout: number;
  rounds: number;
  withSaved: boolean;
}

/** A request takes 2.09 s. Past that, the rate that stands for a ramp in vLLM's clients would hold them back. */
const MAX_RAMP_S = 2;

const wholeFrom =
  (least: number) =>
  (value: string): number => {
    const number = toNumber(value);
    if (Number.isInteger(number) && number >= least) return number;
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };

function toRamp(value: string): number {
  const seconds = toNumber(value);
  if (seconds >= 0 && seconds <= MAX_RAMP_S) return seconds;
  throw new InvalidArgumentError(`Give 0 to ${MAX_RAMP_S} seconds.`);
}

function toClients(value: string): ClientId[] {
  const names = value === 'none' ? [] : value.split(',');
  if (names.every((name) => CLIENT_IDS.some((id) => id === name))) return names as ClientId[];
  throw new InvalidArgumentError(`Choose from ${CLIENT_IDS.join(', ')}, or give none.`);
}

/** The benchmarks that the command line names, or else all of `known`, and their options. */
export function readCommandLine(known: string[]): { names: string[]; options: Options } {
  const command = new Command('npm run bench --')
    .argument('[name...]', known.join(', '))
    .option('--clients <id,…>', `${CLIENT_IDS.join(', ')} or none (default: all that are installed)`, toClients)
    .option('--streams <n,…>', 'the loads (default: 1,64,256,1024, or 1024 for one load)', listOf(wholeFrom(1)))
    .option('--per-stream <n>', 'requests for each stream', wholeFrom(1), 10)
    .option('--ramp <seconds>', 'how long the streams take to start', toRamp, MAX_RAMP_S)
    .option('--timeout <seconds>', 'longest that one client may take, per ten requests a stream', wholeFrom(1), 400)
    .option('--rounds <n>', 'rounds of peer-agreement', wholeFrom(2), 6)
    .option('--with-saved', 'fill in the accuracy table from earlier runs', false)
    .parse();
  const unknown = command.args.find((name) => !known.includes(name));
  if (unknown) command.error(`There is no benchmark named ${unknown}. Choose from ${known.join(', ')}.`);
  return { names: command.args.length > 0 ? command.args : known, options: command.opts<Options>() };
}
