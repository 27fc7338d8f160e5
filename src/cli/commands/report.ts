import { createReadStream, existsSync, statSync } from 'node:fs';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import { toNumber } from '../../core/numbers.ts';
import { TIERS } from '../../core/registry/tiers.ts';
import { oneLine } from '../../core/text.ts';
import { NARROWED_BY, namesIn, type ReportOrder } from '../../services/report/chosen.ts';
import { OPENING, writeReport } from '../../services/report/report.ts';
import { collect } from '../options/job.ts';
import { note, print, printJson, write } from '../terminal.ts';
import { toFile } from '../to-file.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Options extends Omit<ReportOrder, 'runs' | 'usd'> {
  run?: string[];
  price?: string[];
  output?: string;
  force?: boolean;
  json?: boolean;
}

const EXAMPLES = `
Examples:
  pitwall report 3f9a 71c2 -o upgrade.html
  pitwall report --model dsr1 --seq 8k1k --hardware h200 --hardware mi355x --target 50 --tier rental
  pitwall report 3f9a 18577107964 --price h200=2.10`;

function priceOf(written: string): [string, number] {
  const [, name, usd = ''] = /^(.+)=([^=]+)$/s.exec(written) ?? [];
  const price = toNumber(usd);
  if (name && price > 0 && price <= 1e6) return [name, price];
  throw new PitwallError('usage', '--price is GPU=USD, for an hour of one GPU and above 0, such as h200=2.10.');
}

function freeName(): string {
  for (let number = 1; ; number++) {
    const name = `pitwall-report${number === 1 ? '' : `-${number}`}.html`;
    if (!existsSync(name)) return name;
  }
}

/** An earlier report, or an empty file, may be replaced unasked. Whatever is no file is for the writing to judge. */
async function isOthers(path: string): Promise<boolean> {
  const found = existsSync(path) ? statSync(path) : null;
  if (!found?.isFile() || found.size === 0) return false;
  const start = await text(createReadStream(path, { end: OPENING.source.length - 1 })).catch(() => '');
  return start !== OPENING.source;
}

async function check(options: Options): Promise<void> {
  const { output, title, target, json, force } = options;
  const refuse = (message: string): never => {
    throw new PitwallError('usage', message);
  };
  const names = NARROWED_BY.flatMap((field) => namesIn(options, field).map((name) => [field, name]));
  const empty = [...names, ...Object.entries({ output, title })].find(([, value]) => value?.trim() === '');
  if (empty) refuse(`--${empty[0]} needs a value. Give one, or leave it out.`);
  if (target !== undefined && !(target > 0 && target <= 1e6))
    refuse('--target is tok/s per user, above 0, such as 50.');
  if (json && output === '-') refuse('--json and the report cannot share standard output. Name a file with -o.');
  if (output !== undefined && output !== '-' && !force && (await isOthers(output))) {
    refuse(`${output} is there already, and is not a report of Pitwall's. Name another file, or give --force.`);
  }
}

async function report(named: string[], options: Options): Promise<void> {
  await check(options);
  const { run = [], price = [], output, json } = options;
  const order = { ...options, runs: [...named, ...run], usd: new Map(price.map(priceOf)) };
  const { document, ...summary } = await withStoreBriefly((store) => writeReport(store, order));
  if (output === '-') return write(document);
  const file = output ?? freeName();
  await toFile(file, Readable.from([document]), 'report');
  if (json) return printJson({ file, bytes: Buffer.byteLength(document), ...summary });
  await print([
    `Wrote ${oneLine(file)}, with ${plural(summary.results, 'result')} of ${plural(summary.runs.length, 'run')}.`,
  ]);
  if (summary.left_out.length > 0) note('Not everything could be drawn or priced: see "Left out" in it.');
}

export function define(command: Command): void {
  command
    .argument('[run...]', 'ids of runs, or their starts (default: all)')
    .option('--run <id...>', 'the same, as `pitwall export` takes them')
    .option('--model <name>', "only this model's results; repeat for more", collect)
    .option('--hardware <name>', "only this hardware's results; repeat for more", collect)
    .option('--precision <name>', 'only this precision; repeat for more', collect)
    .option('--seq <name>', 'only these lengths, such as 8k1k; repeat for more', collect)
    .option('-o, --output <file>', 'where to write it; - is standard output (default: a new pitwall-report.html)')
    .option('--force', 'replace that file even if it is not a report')
    .option('--title <text>', "its heading (default: the run's label, or the models)")
    .option(
      '--target <tok/s>',
      'the speed for each user at which curves are compared (default: one that most span)',
      toNumber,
    )
    .option('--prices <set>', 'the price set for costs, or own (default: the newest that ships)')
    .option('--tier <tier>', `the set's tier: ${TIERS.join(', ')} (default: ${TIERS[0]})`)
    .option('--price <gpu=usd>', 'your own price for an hour of one GPU; repeat for more', collect)
    .option('--with-text', "include races' prompts, replies and pictures, and errors that may quote them")
    .addHelpText('after', EXAMPLES)
    .action(report);
}
