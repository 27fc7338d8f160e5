// A change to a machine, from the flags of `pitwall machines set`.
import { type Command, Option } from 'commander';
import type { z } from 'zod';
import { ownershipSchema } from '../../core/doctor.ts';
import { PitwallError } from '../../core/errors.ts';
import { toBytes, toNumber } from '../../core/numbers.ts';
import { gpuFieldsSchema, machineFieldsSchema } from '../../core/overrides.ts';
import { toDollars, toDollarsPerKwh, toShare, toWatts, toYears } from '../../core/ownership.ts';
import type { MachineChange } from '../../services/machines/change-machine.ts';
import { collect } from './job.ts';

interface Flag {
  flag: string;
  field: string;
  about: string;
  read?(text: string): unknown;
  /** How to write it, for a value that `read` cannot make out. */
  like?: string;
}

const ANSWERS = new Map(Object.entries({ yes: true, true: true, no: false, false: false }));
const lower = (text: string): string => text.trim().toLowerCase();

const COUNT = { read: toNumber, like: 'a whole number' };
const SIZE = { read: toBytes, like: 'a size with its unit, such as 24GiB' };
const YES_NO = { read: (text: string): unknown => ANSWERS.get(lower(text)) ?? text };
const GB_S = { read: (text: string): number => toNumber(text.replace(/GB\/s\s*$/, '')), like: 'GB/s, such as 273' };

const MACHINE: Flag[] = [
  { flag: '--name <name>', field: 'name', about: 'what to call it' },
  { flag: '--cpu <name>', field: 'cpu', about: 'its processor' },
  { flag: '--cores <n>', field: 'cores', about: "its processor's threads", ...COUNT },
  { flag: '--memory <size>', field: 'memory_bytes', about: 'its system memory', ...SIZE },
  { flag: '--bandwidth <GB/s>', field: 'bandwidth_gb_s', about: "that memory's bandwidth", ...GB_S },
];

const GPU: Flag[] = [
  {
    flag: '--hardware <key>',
    field: 'hardware',
    about: 'its registry entry, or none',
    read: (text) => (lower(text) === 'none' ? null : text),
  },
  { flag: '--gpu-name <name>', field: 'name', about: 'its name' },
  { flag: '--vendor <name>', field: 'vendor', about: 'nvidia, amd, apple or intel', read: lower },
  { flag: '--gpu-memory <size>', field: 'memory_bytes', about: 'its memory', ...SIZE },
  {
    flag: '--working-set <size>',
    field: 'working_set_bytes',
    about: 'the most of that which a program may take',
    ...SIZE,
  },
  { flag: '--unified <yes|no>', field: 'unified', about: "whether it shares the system's memory", ...YES_NO },
  { flag: '--gpu-bandwidth <GB/s>', field: 'bandwidth_gb_s', about: "its memory's bandwidth", ...GB_S },
  { flag: '--gpu-cores <n>', field: 'cores', about: "an Apple GPU's cores", ...COUNT },
  { flag: '--compute-capability <cc>', field: 'compute_capability', about: 'such as 8.9 or gfx1100', read: lower },
  { flag: '--driver <version>', field: 'driver', about: "its driver's version" },
  { flag: '--usable <yes|no>', field: 'usable', about: 'whether engines can use it', ...YES_NO },
];

const COST: Flag[] = [
  {
    flag: '--price <usd>',
    field: 'price_usd',
    about: 'what the whole machine cost',
    read: toDollars,
    like: "US dollars, such as 3999 or, in quotes, '$3,999.50'",
  },
  {
    flag: '--lifetime <time>',
    field: 'lifetime_years',
    about: 'how long it will last, such as 3y',
    read: toYears,
    like: 'a time with its unit, such as 3y or 18mo',
  },
  {
    flag: '--utilization <share>',
    field: 'utilization',
    about: 'how much of that it serves, such as 50%',
    read: toShare,
    like: 'a share, such as 50% or 0.5',
  },
  {
    flag: '--electricity <usd>',
    field: 'usd_per_kwh',
    about: 'the price of a kWh, such as 0.15 or 15c',
    read: toDollarsPerKwh,
    like: "the price of a kWh, such as 0.15, 15c or, in quotes, '$1.05'",
  },
  {
    flag: '--power <watts>',
    field: 'power_w',
    about: 'at the wall under load (default: as metered)',
    read: toWatts,
    like: 'watts, such as 450 or 1.2kW',
  },
];

export type MachineFlags = Record<string, unknown> & {
  gpu?: string;
  addGpu?: string;
  hideGpu?: string[];
  unset?: string[];
};

export function defineMachineFlags(command: Command): Command {
  const add = (flags: Flag[]): void => {
    for (const { flag, about } of flags) command.option(flag, about);
  };
  command.optionsGroup('The machine:');
  add(MACHINE);
  command
    .optionsGroup('Its GPUs, numbered as `pitwall doctor` shows them:')
    .addOption(new Option('--gpu <n>', 'the one to change (default: the only one)').conflicts('addGpu'))
    .option('--add-gpu <name>', 'declare one that was not detected')
    .option('--hide-gpu <n>', 'leave one out; repeat for more', collect)
    .optionsGroup('That GPU:');
  add(GPU);
  command.optionsGroup('What it costs:');
  add(COST);
  return command
    .optionsGroup('Options:')
    .option(
      '--unset <field>',
      "undo a flag's name, a path such as gpus.0.hardware, gpus.0, gpus, hidden, stale, cost or all; repeat for more",
      collect,
    );
}

const nameOf = ({ flag }: Flag): string => new Option(flag).name();

function fieldsOf<Schema extends z.ZodObject>(
  flags: Flag[],
  schema: Schema,
  given: MachineFlags,
): Partial<z.output<Schema>> {
  const fields = flags.flatMap((one) => {
    const text = given[new Option(one.flag).attributeName()];
    if (typeof text !== 'string') return [];
    const value = one.read ? one.read(text) : text;
    if (Number.isNaN(value))
      throw new PitwallError('usage', `--${nameOf(one)} "${text}" is not clear. Write ${one.like}.`);
    const { data, error } = schema.shape[one.field].safeParse(value);
    if (error) throw new PitwallError('usage', `--${nameOf(one)} ${error.issues[0]?.message}.`);
    return [[one.field, data]];
  });
  return Object.fromEntries(fields);
}

function toIndex(text: string): number {
  if (/^\d{1,4}$/.test(text)) return Number(text);
  throw new PitwallError('usage', `"${text}" is not a GPU's number. \`pitwall doctor\` numbers them, from 0.`);
}

/** A field goes by its own name or by its flag's. */
function pathsOf(written: string, gpu: number | undefined): string[] {
  const name = lower(written).replace(/^--/, '');
  const among = (flags: Flag[], wanted: string): string | undefined =>
    flags.find((one) => one.field === wanted || nameOf(one) === wanted)?.field;
  if (name === 'all') return [...MACHINE.map(({ field }) => field), 'gpus', 'cost'];
  if (/^(gpus(\.\d{1,4})?|hidden|stale|cost)$/.test(name)) return [name];
  const [, index = gpu ?? '', part = name] = /^gpus\.(\d{1,4})\.(.+)$/.exec(name) ?? [];
  const [own, ofGpu] = [among([...MACHINE, ...COST], name), among(GPU, part) ?? among(GPU, `gpu-${part}`)];
  if (own && COST.some(({ field }) => field === own) && own !== 'power_w') {
    throw new PitwallError('usage', `A cost needs its ${name}. Give another, or forget the cost with --unset cost.`);
  }
  // With --gpu, a name that both have is the GPU's.
  if (ofGpu && (!own || gpu !== undefined)) return [`gpus.${index}.${ofGpu}`];
  if (own) return [own];
  throw new PitwallError(
    'usage',
    `There is no field "${written}" to unset. \`pitwall machines\` lists those that are set, and \`--unset all\` undoes them all.`,
  );
}

export function changeOfFlags(given: MachineFlags): MachineChange {
  if (Object.keys(given).every((name) => name === 'gpu')) {
    throw new PitwallError('usage', 'There is nothing to set. See `pitwall machines set --help`.');
  }
  const index = given.gpu === undefined ? undefined : toIndex(given.gpu);
  const [fields, ofGpu] = [fieldsOf(MACHINE, machineFieldsSchema, given), fieldsOf(GPU, gpuFieldsSchema, given)];
  // `--gpu 1 --memory 24GiB` is far more likely a slip than a wish to change the system's memory.
  const slip = (index ?? given.addGpu) !== undefined && MACHINE.find(({ field }) => field in fields && field !== 'cpu');
  if (slip) {
    const name = nameOf(slip);
    throw new PitwallError(
      'usage',
      `--${name} is the machine's. Use --gpu-${name} for the GPU's, or set it in a command of its own.`,
    );
  }
  const added = fieldsOf([{ flag: '--add-gpu <name>', field: 'name', about: '' }], gpuFieldsSchema, given);
  return {
    unset: (given.unset ?? []).flatMap((name) => pathsOf(name, index)),
    fields,
    hide: given.hideGpu?.map(toIndex),
    cost: fieldsOf(COST, ownershipSchema, given),
    ...(added.name
      ? { declare: { ...added, ...ofGpu } }
      : Object.keys(ofGpu).length > 0 && { gpu: { index, fields: ofGpu } }),
  };
}
